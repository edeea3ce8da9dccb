// See page_walk.h. The kernel names few mappings, so most are known by their neighbours and flags.

#include "rt/memory/page_walk.h"

#include "rt/calls/clock.h"
#include "rt/format/hash.h"
#include "rt/memory/mapped_files.h"
#include "rt/os/kernel_text.h"

#include <algorithm>
#include <climits>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr uint64_t LargestStackGuard = uint64_t{64} << 10;
/// glibc aligns the heaps of its further arenas to this.
constexpr uint64_t ArenaAlignment = uint64_t{64} << 20;

struct Mapping {
  uintptr_t Start = 0;
  uintptr_t End = 0;
  uint64_t Identity = 0; // of its file, if it has one
  uint64_t Rss = 0;
  PageKind Kind = PageKind::Anonymous;
  bool IsCode = false;
  bool IsGuard = false;
};

/// Mappings of one file that follow one another. Only all together tell whether it is a library.
struct FileRun {
  uint64_t Identity = 0;
  uint64_t CodeBytes = 0;
  uint64_t DataBytes = 0;
  bool HasCode = false;
};

Buffer<PATH_MAX> RunPath(nullptr);

PageKind kindByName(std::string_view Name) {
  static constexpr std::pair<std::string_view, PageKind> Prefixes[] = {
      {"[heap]", PageKind::Heap},         {"[stack]", PageKind::Stacks},
      {"[vdso]", PageKind::Code},         {"[anon_shmem:", PageKind::Shared},
      {"/dev/zero (", PageKind::Shared},  {"/dev/shm/", PageKind::Shared},
      {"/SYSV", PageKind::Shared},        {"/memfd:", PageKind::Shared},
      {"/dev/zero", PageKind::Anonymous}, {"/", PageKind::MappedFiles}};
  for (const auto &[Prefix, Kind] : Prefixes)
    if (startsWith(Name, Prefix))
      return Kind;
  return PageKind::Anonymous;
}

std::string_view withoutDeletedMark(std::string_view Path) {
  constexpr std::string_view Mark = " (deleted)";
  if (Path.size() > Mark.size() && same(after(Path, Path.size() - Mark.size()), Mark))
    Path.remove_suffix(Mark.size());
  return Path;
}

/// Tally marks its own tables with MADV_RANDOM and MADV_DONTDUMP.
bool isOwnTable(std::string_view Flags) {
  return contains(Flags, " rr"sv) && contains(Flags, " dd"sv);
}

class Walker {
public:
  Walker(PageBytes &Sums, uint32_t Half) : Sums(Sums), Half(Half) {}

  void read(std::string_view Line) {
    if (startsWith(Line, "VmFlags:"sv))
      endMapping(Line);
    else if (!Line.empty() && (Line[0] < 'A' || Line[0] > 'Z'))
      beginMapping(Line);
    else
      readField(Line, "Rss:"sv, Current.Rss);
  }

  void endRun() {
    if (Run.Identity == 0)
      return;
    MappedFile *File = findMappedFile(Run.Identity, RunPath.view(), Run.HasCode);
    bool HasHeader = Run.Identity == HeaderIdentity;
    if (File && File->ImageBytes == 0 && Run.HasCode && HasHeader)
      describeImage(*File, HeaderStart);
    Image = File && File->ImageBytes != 0 ? File : nullptr;
    ImageEnd = Image && HasHeader ? HeaderStart + Image->ImageBytes : 0;
    addToFile(File, Run.CodeBytes, Run.DataBytes, Run.HasCode || Image);
    Run.Identity = 0;
  }

private:
  void add(PageKind Kind, uint64_t Bytes) { Sums[static_cast<size_t>(Kind)] += Bytes; }

  void addToFile(MappedFile *File, uint64_t CodeBytes, uint64_t DataBytes, bool IsCode) {
    std::string_view Name = baseName(RunPath.view());
    if (startsWith(Name, "libtally.so"sv) || startsWith(Name, "libtally-mpi"sv))
      return add(PageKind::Tally, CodeBytes + DataBytes);
    add(PageKind::Code, CodeBytes);
    add(IsCode ? PageKind::Data : PageKind::MappedFiles, DataBytes);
    if (File) {
      FileShare &Share = File->Halves[Half];
      Share = {Share.CodeBytes + CodeBytes, Share.DataBytes + DataBytes, 1};
    }
  }

  void beginMapping(std::string_view Line) {
    Previous = Current;
    Current.Start = parseHex(takeUntil(Line, '-'));
    Current.End = parseHex(takeWord(Line));
    std::string_view Rights = takeWord(Line);
    uint64_t Offset = parseHex(takeWord(Line));
    uint64_t Device = hashBytes(takeWord(Line));
    uint64_t Inode = hashBytes(takeWord(Line));
    while (startsWith(Line, " "sv))
      Line.remove_prefix(1);
    bool IsProfile = Current.Start - TheHeader->Base < mappedSize();
    Current.Kind = IsProfile ? PageKind::Tally : kindByName(Line);
    Current.IsCode = contains(Rights, "x"sv);
    Current.IsGuard = Line.empty() && startsWith(Rights, "---"sv) &&
                      Current.End - Current.Start <= LargestStackGuard;
    Current.Rss = 0;
    Current.Identity = Current.Kind == PageKind::MappedFiles ? hashPair(Device, Inode) | 1 : 0;
    if (Current.Identity == Run.Identity)
      return;
    endRun();
    if (Current.Identity == 0)
      return;
    Run = {Current.Identity, 0, 0, false};
    RunPath.shorten(0);
    RunPath << withoutDeletedMark(Line);
    if (Offset == 0 && Current.Start >= ImageEnd) {
      HeaderIdentity = Current.Identity;
      HeaderStart = Current.Start;
    }
    ImageEnd = 0;
  }

  PageKind kindOfAnonymous(std::string_view Flags) const {
    if (isOwnTable(Flags))
      return PageKind::Tally;
    if (Current.Start % ArenaAlignment == 0 && contains(Flags, " nr"sv))
      return PageKind::Heap;
    bool IsGuarded =
        (Previous.IsGuard && Previous.End == Current.Start) || contains(Flags, " gu"sv);
    return IsGuarded ? PageKind::Stacks : PageKind::Anonymous;
  }

  void endMapping(std::string_view Flags) {
    if (Current.Identity != 0) {
      (Current.IsCode ? Run.CodeBytes : Run.DataBytes) += Current.Rss;
      Run.HasCode |= Current.IsCode;
      return;
    }
    // An image ends in anonymous pages for .bss, which the kernel may have joined to others.
    uint64_t Zeroed =
        Current.Start < ImageEnd ? std::min(Current.Rss, ImageEnd - Current.Start) : 0;
    if (Zeroed != 0)
      addToFile(Image, 0, Zeroed, true);
    add(Current.Kind == PageKind::Anonymous ? kindOfAnonymous(Flags) : Current.Kind,
        Current.Rss - Zeroed);
  }

  PageBytes &Sums;
  uint32_t Half;
  Mapping Current;
  Mapping Previous;
  FileRun Run;
  uint64_t HeaderIdentity = 0; // of the last file that was mapped from its start
  uintptr_t HeaderStart = 0;
  MappedFile *Image = nullptr; // of the last run, if it was of a loaded ELF file
  uintptr_t ImageEnd = 0;
};

} // namespace

uint64_t walkPages(MemorySamples &Into) {
  uint32_t Half = (Into.WholeHalf + 1) % 2;
  PageWalk &Walk = Into.Walks[Half];
  for (uint64_t &Bytes : Walk.Bytes)
    Bytes = 0;
  forEachMappedFile([&](MappedFile &File) { File.Halves[Half] = {0, 0, 0}; });

  Walker Sorter(Walk.Bytes, Half);
  // Unlike /proc/self, it is still there when the main thread has ended.
  KernelText File("/proc/thread-self/smaps");
  for (std::string_view Line; File.nextLine(Line);)
    Sorter.read(Line);
  Sorter.endRun();
  uint64_t Rss = File.hasFailed() ? 0 : sumOf(Walk.Bytes);
  if (Rss != 0) {
    Walk.Ticks = readClock();
    store(Into.WholeHalf, Half);
  }
  return Rss;
}

} // namespace tally::rt
