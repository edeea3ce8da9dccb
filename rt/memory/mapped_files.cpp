// See mapped_files.h.

#include "rt/memory/mapped_files.h"

#include "rt/memory/sampler.h"
#include "rt/store/sections.h"

#include <algorithm>
#include <elf.h>
#include <sys/uio.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

// A program can map files without end, and they must not crowd out its libraries.
constexpr uint32_t MaxCodeFiles = 1024;
constexpr uint32_t MaxOtherFiles = 64;
constexpr size_t MaxSegments = 32;

/// Reads through the kernel, since another thread may unmap the memory at any time. One call
/// fetches a stretch that is likely to hold what is wanted next.
class Peeker {
public:
  template <typename Record>
  bool read(uintptr_t Address, Record &Into, size_t Size = sizeof(Record)) {
    if (Address < Start || Address - Start > Filled || Size > Filled - (Address - Start)) {
      iovec To = {Room, sizeof(Room)};
      iovec From = {reinterpret_cast<void *>(Address), sizeof(Room)};
      Start = Address;
      Filled = static_cast<size_t>(
          std::max(sys(SYS_process_vm_readv, sys(SYS_gettid), &To, 1, &From, 1, 0), 0L));
      if (Size > Filled)
        return false;
    }
    copyBytes(&Into, Room + (Address - Start), Size);
    return true;
  }

private:
  static inline char Room[MaxSegments * sizeof(Elf64_Phdr)];
  uintptr_t Start = 0;
  size_t Filled = 0;
};

void findBuildId(MappedFile &File, Peeker &Memory, uintptr_t Start, const Elf64_Phdr &Notes) {
  constexpr uint64_t MostBytes = 1024;
  uint64_t Unit = Notes.p_align == 8 ? 8 : 4;
  struct {
    Elf64_Nhdr Header;
    char Owner[4];
  } Note;
  for (uint64_t At = 0;
       At < std::min(Notes.p_filesz, MostBytes) && Memory.read(Start + At, Note);) {
    At = roundUp(At + sizeof(Note.Header) + Note.Header.n_namesz, Unit);
    size_t Size = std::min<size_t>(Note.Header.n_descsz, sizeof(File.BuildId));
    if (Note.Header.n_type == NT_GNU_BUILD_ID && same({Note.Owner, 4}, "GNU\0"sv) &&
        Memory.read(Start + At, File.BuildId, Size))
      File.BuildIdSize = static_cast<uint8_t>(Size);
    At = roundUp(At + Note.Header.n_descsz, Unit);
  }
}

} // namespace

MappedFile *findMappedFile(uint64_t Identity, std::string_view Path, bool HasCode) {
  MappedFile *Found = nullptr;
  uint32_t Alike = 0;
  forEachMappedFile([&](MappedFile &File) {
    Found = File.Identity == Identity ? &File : Found;
    Alike += (File.ImageBytes != 0) == HasCode ? 1 : 0;
  });
  if (Found || Alike >= (HasCode ? MaxCodeFiles : MaxOtherFiles))
    return Found;
  size_t Size = sizeof(MappedFile) + Path.size();
  auto *New = static_cast<MappedFile *>(reserveForSamples(Size));
  if (!New)
    return nullptr;
  New->Identity = Identity;
  copyBytes(New + 1, Path.data(), Path.size());
  addSection(TheHeader->Sections, *New, Size);
  return New;
}

void describeImage(MappedFile &File, uintptr_t Start) {
  static Elf64_Phdr Segments[MaxSegments];
  Peeker Memory;
  Elf64_Ehdr Header;
  if (!Memory.read(Start, Header) ||
      !same({reinterpret_cast<char *>(Header.e_ident), SELFMAG}, "\177ELF"sv))
    return;
  size_t Count = std::min<size_t>(Header.e_phnum, std::size(Segments));
  if (!Memory.read(Start + Header.e_phoff, Segments, Count * sizeof(Elf64_Phdr)))
    return;
  uint64_t Lowest = UINT64_MAX;
  uint64_t End = 0;
  for (const Elf64_Phdr *Segment = Segments; Segment != Segments + Count; ++Segment) {
    if (Segment->p_type == PT_LOAD) {
      Lowest = std::min(Lowest, Segment->p_vaddr - Segment->p_offset);
      End = std::max(End, Segment->p_vaddr + Segment->p_memsz);
    }
  }
  if (End <= Lowest)
    return;
  for (const Elf64_Phdr *Segment = Segments; Segment != Segments + Count; ++Segment)
    if (Segment->p_type == PT_NOTE && File.BuildIdSize == 0)
      findBuildId(File, Memory, Start + Segment->p_vaddr - Lowest, *Segment);
  store(File.ImageBytes, roundUp(End - Lowest, pageSize()));
}

} // namespace tally::rt
