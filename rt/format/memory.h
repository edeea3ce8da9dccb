// The sections of a profile that hold samples of the process's memory.

#ifndef TALLY_RT_FORMAT_MEMORY_H
#define TALLY_RT_FORMAT_MEMORY_H

#include "rt/format/section_kinds.h"

#include <array>

namespace tally::layout {

/// Unsorted is what the process has gained since its pages were last walked.
enum class PageKind : uint8_t {
  Heap,
  Anonymous,
  Stacks,
  Code,
  Data,
  MappedFiles,
  Shared,
  Tally,
  Unsorted
};
constexpr const char *PageKindNames[] = {"heap",         "anonymous", "stacks", "code",    "data",
                                         "mapped_files", "shared",    "tally",  "unsorted"};
constexpr size_t PageKindCount = std::size(PageKindNames);
using PageBytes = std::array<uint64_t, PageKindCount>;

enum class LimitKind : uint32_t { Unknown, Machine, Cgroup, AddressSpace, DataSize };
constexpr const char *LimitNames[] = {"unknown", "machine", "cgroup", "ulimit -v", "ulimit -d"};

/// The limit under which least is left.
struct Headroom {
  uint64_t LeftBytes;
  uint64_t LimitBytes;
  LimitKind Kind;
  uint32_t Padding;
};

struct PageWalk {
  uint64_t Ticks; // 0 if there has been none
  PageBytes Bytes;
};

/// The worst of one stretch of time.
struct MemoryPoint {
  uint64_t Ticks; // of the stretch's last reading
  uint64_t RssBytes;
  uint64_t LeftBytes; // or UnknownBytes
};
constexpr uint64_t UnknownBytes = UINT64_MAX;
constexpr uint32_t MaxMemoryPoints = 128;

/// How far RSS rose above its earlier peak while a thread was on one path.
struct Growth {
  const Node *Path;
  uint64_t Bytes;
};
constexpr uint32_t MaxGrowths = 64;

struct AllocatorSample {
  uint64_t Ticks; // 0 if the allocator has not answered
  uint64_t InUseBytes;
  uint64_t FreeBytes;
};

struct MemorySamples {
  static constexpr SectionKind Is = SectionKind::MemorySamples;
  Section Link;
  uint64_t Ticks; // of the last reading of RSS, or 0
  uint64_t RssBytes;
  uint64_t PeakRssBytes;
  uint64_t SwapBytes;
  uint64_t MinorFaults;
  uint64_t MajorFaults;
  Headroom Nearest;
  AllocatorSample Allocator;
  /// A walk fills in the other half, here and in each MappedFile, and then turns this over.
  uint32_t WholeHalf;
  uint32_t PointCount;
  PageWalk Walks[2];
  MemoryPoint Points[MaxMemoryPoints];
  Growth Growths[MaxGrowths];
};

struct FileShare {
  uint64_t CodeBytes;
  uint64_t DataBytes;
  uint64_t IsMapped;
};

/// A program, a library or another mapped file. Its path fills the rest of the section.
struct MappedFile {
  static constexpr SectionKind Is = SectionKind::MappedFile;
  Section Link;
  uint64_t Identity;   // runtime
  uint64_t ImageBytes; // the addresses that it takes when loaded; 0 unless it is loaded ELF code
  FileShare Halves[2];
  uint8_t BuildIdSize;
  uint8_t BuildId[39];
};

// Files depend on these.
static_assert(sizeof(MemorySamples) == 4376 && sizeof(MappedFile) == 120);

constexpr uint64_t sumOf(const PageBytes &Parts) {
  uint64_t Sum = 0;
  for (uint64_t Bytes : Parts)
    Sum += Bytes;
  return Sum;
}

/// They add up to the last RSS, or to that of the last walk if the process has shrunk since.
inline PageBytes residentParts(const MemorySamples &Samples, uint32_t Half) {
  PageBytes Parts = Samples.Walks[Half].Bytes;
  uint64_t Rss = Samples.RssBytes;
  if (uint64_t Sorted = sumOf(Parts); Rss > Sorted)
    Parts[static_cast<size_t>(PageKind::Unsorted)] += Rss - Sorted;
  return Parts;
}

} // namespace tally::layout

#endif
