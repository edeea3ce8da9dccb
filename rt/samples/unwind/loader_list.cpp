// See loader_list.h.

#include "rt/samples/unwind/loader_list.h"

#include "rt/format/hash.h"
#include "rt/samples/unwind/shared_state.h"

#include <algorithm>
#include <link.h>

/// Programs put their own function in the place of getauxval, but not of this name.
extern "C" unsigned long __getauxval(unsigned long);

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

struct {
  uintptr_t Segments;
  uintptr_t ProgramName;
  uintptr_t Vdso;
  uintptr_t PageSize;
} Auxiliary;

uintptr_t pageOf(uintptr_t Address) { return Address & ~(Auxiliary.PageSize - 1); }

AddressRange findBuildId(MemoryReader &Memory, uintptr_t Start, const Elf64_Phdr &Notes) {
  constexpr uint64_t MostBytes = 1024;
  uint64_t Unit = Notes.p_align == 8 ? 8 : 4;
  struct {
    Elf64_Nhdr Header;
    char Owner[4];
  } Note;
  for (uint64_t At = 0; At < std::min(Notes.p_filesz, MostBytes) && Memory.read(Start + At, Note);
       At = roundUp(At + Note.Header.n_descsz, Unit)) {
    At = roundUp(At + sizeof(Note.Header) + Note.Header.n_namesz, Unit);
    if (Note.Header.n_type == NT_GNU_BUILD_ID && same({Note.Owner, 4}, "GNU\0"sv))
      return {Start + At,
              Start + At + std::min<size_t>(Note.Header.n_descsz, sizeof(CodeObject::BuildId))};
  }
  return {};
}

/// Reads the object whose ELF header is at Start, if there is one.
bool readImage(MemoryReader &Memory, uintptr_t Start, LoadedImage &Into) {
  Elf64_Ehdr Header;
  if (!Memory.read(Start, Header) ||
      !same({reinterpret_cast<char *>(Header.e_ident), SELFMAG}, "\177ELF"sv))
    return false;
  Into.Range = Into.FrameIndex = Into.BuildId = {};
  Into.Dynamic = 0;
  Elf64_Phdr Segment;
  auto ReadSegment = [&](unsigned I) {
    return I < Header.e_phnum &&
           Memory.read(Start + Header.e_phoff + (I * sizeof(Segment)), Segment);
  };
  for (unsigned I = 0; ReadSegment(I); ++I) {
    if (Segment.p_type != PT_LOAD)
      continue;
    if (Into.Range.End == 0) {
      Into.Bias = Start - pageOf(Segment.p_vaddr);
      Into.FirstMapping = {
          Start, roundUp(Into.Bias + Segment.p_vaddr + Segment.p_filesz, Auxiliary.PageSize)};
    }
    Into.Range = {Start, std::max(Into.Range.End, Into.Bias + Segment.p_vaddr + Segment.p_memsz)};
  }
  if (Into.Range.End <= Start)
    return false;
  for (unsigned I = 0; ReadSegment(I); ++I) {
    uintptr_t Address = Into.Bias + Segment.p_vaddr;
    if (Segment.p_type == PT_GNU_EH_FRAME)
      Into.FrameIndex = {Address, Address + Segment.p_memsz};
    else if (Segment.p_type == PT_DYNAMIC)
      Into.Dynamic = Address;
    else if (Segment.p_type == PT_NOTE && Into.BuildId.End == 0)
      Into.BuildId = findBuildId(Memory, Address, Segment);
  }
  return true;
}

/// The kernel tells where the program's table of segments is. That follows the ELF header, unless
/// a tool has moved it, and then its own entry says how far.
bool readProgram(MemoryReader &Memory, LoadedImage &Into) {
  if (readImage(Memory, pageOf(Auxiliary.Segments), Into))
    return true;
  constexpr unsigned MostSegments = 64;
  uintptr_t Table = 0;
  uintptr_t Lowest = UINTPTR_MAX;
  Elf64_Phdr Segment;
  for (unsigned I = 0; I < MostSegments && (Table == 0 || Lowest == UINTPTR_MAX) &&
                       Memory.read(Auxiliary.Segments + (I * sizeof(Segment)), Segment);
       ++I) {
    Table = Segment.p_type == PT_PHDR ? Segment.p_vaddr : Table;
    Lowest = Segment.p_type == PT_LOAD ? std::min(Lowest, Segment.p_vaddr) : Lowest;
  }
  return readImage(Memory, pageOf(Auxiliary.Segments - Table + Lowest), Into);
}

uintptr_t findDynamicEntry(MemoryReader &Memory, uintptr_t Dynamic, Elf64_Sxword Tag) {
  Elf64_Dyn Entry;
  for (; Dynamic != 0 && Memory.read(Dynamic, Entry) && Entry.d_tag != DT_NULL;
       Dynamic += sizeof(Entry))
    if (Entry.d_tag == Tag)
      return Entry.d_un.d_ptr;
  return 0;
}

/// The public part of a link_map.
struct ListNode {
  uintptr_t Bias;
  uintptr_t Name;
  uintptr_t Dynamic;
  uintptr_t Next;
  uintptr_t Previous;
};

struct Library {
  ListNode Node;
  bool IsFromStartup;
};

bool readLibrary(MemoryReader &Memory, const Library &From, LoadedImage &Into) {
  const ListNode &Node = From.Node;
  auto StartsAt = [&](uintptr_t Start) {
    return readImage(Memory, Start, Into) && Into.Dynamic == Node.Dynamic;
  };
  Into.Name = Node.Name;
  Into.Kind = From.IsFromStartup ? LoadedImage::StartupLibrary : LoadedImage::OtherLibrary;
  if (Node.Dynamic == 0)
    return false;
  if (StartsAt(Node.Bias))
    return true;
  // A library that was linked for an address other than 0 has one of these in its first page.
  for (Elf64_Sxword Tag : {DT_GNU_HASH, DT_HASH, DT_SYMTAB})
    if (StartsAt(pageOf(findDynamicEntry(Memory, Node.Dynamic, Tag))))
      return true;
  return false;
}

/// Addresses that lie in no object. The loader adds to the end of its list, so they stay so for as
/// long as the last node is the same. Without these, every sample of generated code would read the
/// whole list.
struct Gap {
  AddressRange Range;
  uintptr_t ListHead;
  uintptr_t LastNode;
  uint64_t LastNodeHash;
};
CachePlace<Gap> Gaps[8];
uint32_t GapCount;

uint64_t hashOf(const ListNode &Node) {
  return hashBytes({reinterpret_cast<const char *>(&Node), sizeof(Node)});
}

bool isInKnownGap(MemoryReader &Memory, uintptr_t Address) {
  Gap Known;
  ListNode Last;
  r_debug Head;
  return std::any_of(std::begin(Gaps), std::end(Gaps), [&](const CachePlace<Gap> &Place) {
    return Place.read(Known) && Known.Range.contains(Address) &&
           Memory.readAfresh(Known.LastNode, Last) && hashOf(Last) == Known.LastNodeHash &&
           Memory.readAfresh(Known.ListHead, Head) && Head.r_version == 1;
  });
}

/// Only the two libraries whose dynamic sections lie nearest to an address can contain it.
class ListSearch {
public:
  ListSearch(MemoryReader &Memory, uintptr_t Address) : Memory(Memory), Address(Address) {}

  /// Returns false if a list changed while it was read.
  bool readLists(uintptr_t ListHead) {
    constexpr unsigned MostNamespaces = 16;
    Empty.ListHead = ListHead;
    r_debug Head;
    for (unsigned I = 0; I < MostNamespaces && ListHead != 0; ++I) {
      if (!Memory.readAfresh(ListHead, Head) || !readList(Head, I == 0))
        return false;
      IsSettled = I == 0 && Head.r_ldbase != 0 && Head.r_state == r_debug::RT_CONSISTENT;
      // From version 2 on, the head is followed by a link to that of dlmopen's next namespace.
      if (Head.r_version < 2 || !Memory.readAfresh(ListHead + sizeof(Head), ListHead))
        break;
    }
    return true;
  }

  bool readNearest(LoadedImage &Into) {
    for (const Library *Near : {&Above, &Below}) {
      if (Near->Node.Dynamic == 0)
        continue;
      if (!readLibrary(Memory, *Near, Into))
        IsSettled = false;
      else if (Into.Range.contains(Address))
        return true;
      else if (Near == &Above)
        Empty.Range.End = Into.Range.Begin;
      else
        Empty.Range.Begin = Into.Range.End;
    }
    return false;
  }

  void rememberGap() const {
    if (IsSettled)
      Gaps[fetchAdd(GapCount, 1) % std::size(Gaps)].write(Empty);
  }

private:
  bool readList(const r_debug &Head, bool IsFirst) {
    // All that precedes the loader itself was loaded with the program.
    Library Next = {{}, IsFirst};
    uintptr_t Previous = 0;
    for (auto At = reinterpret_cast<uintptr_t>(Head.r_map); At != 0; At = Next.Node.Next) {
      if (!Memory.readAfresh(At, Next.Node) || Next.Node.Previous != Previous)
        return false;
      // A static program has no loader.
      Next.IsFromStartup &= Head.r_ldbase != 0;
      uintptr_t Dynamic = Next.Node.Dynamic;
      if (Dynamic > Address && (Above.Node.Dynamic == 0 || Dynamic < Above.Node.Dynamic))
        Above = Next;
      if (Dynamic <= Address && Dynamic > Below.Node.Dynamic)
        Below = Next;
      Next.IsFromStartup &= Next.Node.Bias != Head.r_ldbase;
      Previous = At;
    }
    Empty.LastNode = Previous;
    Empty.LastNodeHash = hashOf(Next.Node);
    return true;
  }

  MemoryReader &Memory;
  uintptr_t Address;
  Library Above = {};
  Library Below = {};
  Gap Empty = {{0, UINTPTR_MAX}, 0, 0, 0};
  bool IsSettled = false;
};

bool findLibrary(MemoryReader &Memory, uintptr_t ListHead, uintptr_t Address, LoadedImage &Into) {
  constexpr unsigned MostTries = 3;
  for (unsigned Try = 0; Try < MostTries; ++Try) {
    ListSearch Search(Memory, Address);
    bool IsWhole = Search.readLists(ListHead);
    if (Search.readNearest(Into))
      return true;
    if (IsWhole) {
      Search.rememberGap();
      break;
    }
  }
  return false;
}

} // namespace

void noteAuxiliaryVector() {
  callLibc([] {
    Auxiliary.ProgramName = __getauxval(AT_EXECFN);
    Auxiliary.Vdso = __getauxval(AT_SYSINFO_EHDR);
    Auxiliary.PageSize = __getauxval(AT_PAGESZ);
    store(Auxiliary.Segments, __getauxval(AT_PHDR));
  });
}

bool findLoadedImage(MemoryReader &Memory, uintptr_t Address, LoadedImage &Into) {
  if (load(Auxiliary.Segments) == 0 || isInKnownGap(Memory, Address))
    return false;
  Memory.forgetTables();
  Into.Name = 0;
  Into.Kind = LoadedImage::Vdso;
  if (readImage(Memory, Auxiliary.Vdso, Into) && Into.Range.contains(Address))
    return true;
  Into.Name = Auxiliary.ProgramName;
  Into.Kind = LoadedImage::Program;
  if (!readProgram(Memory, Into))
    return false;
  return Into.Range.contains(Address) ||
         findLibrary(Memory, findDynamicEntry(Memory, Into.Dynamic, DT_DEBUG), Address, Into);
}

} // namespace tally::rt
