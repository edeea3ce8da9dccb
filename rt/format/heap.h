// The records of heap accounting, and the arithmetic that the runtime and the reader do on them.

#ifndef TALLY_RT_FORMAT_HEAP_H
#define TALLY_RT_FORMAT_HEAP_H

#include "rt/format/section_kinds.h"

namespace tally::layout {

/// Blocks of up to 16 bytes, up to 32, and so on to 1 GiB; the last class has all larger ones.
constexpr size_t SizeClassCount = 28;
constexpr uint64_t largestSizeIn(size_t Class) { return uint64_t{16} << Class; }
constexpr bool isLastClass(size_t Class) { return Class + 1 == SizeClassCount; }
constexpr size_t sizeClassOf(uint64_t Size) {
  if (Size > largestSizeIn(SizeClassCount - 2))
    return SizeClassCount - 1;
  return static_cast<size_t>(60 - __builtin_clzll((Size - (Size != 0 ? 1 : 0)) | 15));
}

struct HeapSum {
  uint64_t Blocks;
  uint64_t Bytes;
};

/// What one call path has allocated at one line. It is among its node's sections, and a HeapLine
/// follows it there. In format 1 none does, and a node has one account for all its lines.
struct HeapAccount {
  static constexpr SectionKind Is = SectionKind::HeapAccount;
  Section Head;
  const Thread *Owner; // runtime
  uint64_t Bytes;
  HeapSum FreedByOwner; // apart, as only the others need atomic instructions
  HeapSum FreedByOthers;
  /// Before the account first changes after a new peak, it notes what it held at that peak.
  uint64_t NotedPeak;
  uint64_t BytesAtNotedPeak;
  uint64_t Failures;
  uint64_t FailedBytes; // what the last failure asked for, or 0 if that is unknown
  uint64_t Sizes[SizeClassCount];

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Bytes, FreedByOwner, FreedByOthers, Failures, Sizes);
    Sort.others(Head, Owner, NotedPeak, BytesAtNotedPeak, FailedBytes);
  }
};

/// Whether a line's blocks are those of a pool, which the program has told of.
enum class Pool : uint32_t {
  None,
  WithOwnMemory,
  InsideBlocks, // it is cut from blocks that are accounted for, so no sum may have it again
};

struct HeapLine {
  const void *Key; // runtime: the slot of the call, or the tally_place_ that tells of it
  const Text *File;
  uint32_t Line; // 0 if it is unknown
  Pool From;
  uint64_t ShortLived; // the blocks that their thread freed before it allocated another

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(ShortLived);
    Sort.others(Key, File, Line, From);
  }
};

inline HeapLine &lineOf(const HeapAccount &Account) {
  return *reinterpret_cast<HeapLine *>(const_cast<HeapAccount *>(&Account) + 1);
}
inline bool countsInSums(const HeapLine &Line) { return Line.From != Pool::InsideBlocks; }
constexpr size_t AccountWithLineBytes = sizeof(HeapAccount) + sizeof(HeapLine);

/// Among the header's sections, if the heap was accounted for.
struct HeapTotals {
  static constexpr SectionKind Is = SectionKind::HeapTotals;
  Section Head;
  HeapAccount *Unprobed; // for all that is allocated outside probed code
  uint64_t Peak;         // only rises; with threads, it is within PeakMargin of the true one
  uint64_t PeakMargin;
  uint64_t TableBytes; // of the table of live blocks, which is not in the file
  uint64_t LostBlocks; // that the table had no room for; they count as freed at once
};

static_assert(sizeof(HeapAccount) == 320 && sizeof(HeapLine) == 32 && sizeof(HeapTotals) == 56);

/// A running thread may free a block between the reads of two counters.
constexpr uint64_t remainderOf(uint64_t Whole, uint64_t Gone) {
  return Whole > Gone ? Whole - Gone : 0;
}

inline uint64_t allocationsIn(const HeapAccount &Account) {
  uint64_t Count = 0;
  for (uint64_t Blocks : Account.Sizes)
    Count += Blocks;
  return Count;
}
inline uint64_t liveBlocksIn(const HeapAccount &Account) {
  return remainderOf(allocationsIn(Account),
                     Account.FreedByOwner.Blocks + Account.FreedByOthers.Blocks);
}
inline uint64_t liveBytesIn(const HeapAccount &Account) {
  return remainderOf(Account.Bytes, Account.FreedByOwner.Bytes + Account.FreedByOthers.Bytes);
}
inline uint64_t peakBytesIn(const HeapAccount &Account, uint64_t Peak) {
  return Account.NotedPeak == Peak ? Account.BytesAtNotedPeak : liveBytesIn(Account);
}

} // namespace tally::layout

#endif
