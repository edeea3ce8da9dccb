// Charges each block to the call path and the line that allocated it, until any thread frees it.
//
// Blocks get no header: their sizes and accounts are in side tables, where one that predates the
// accounting is simply not found. Nothing here changes errno or gives a thread a record.

#ifndef TALLY_RT_HEAP_ACCOUNTS_H
#define TALLY_RT_HEAP_ACCOUNTS_H

#include "rt/format/heap.h"

struct tally_place_; // NOLINT(readability-identifier-naming)

namespace tally::rt {

/// Null unless the heap is being accounted for.
[[gnu::visibility("hidden")]] extern layout::HeapTotals *TheHeap;

/// The allocator's blocks at multiples of 16 are at least 2^Bits bytes apart.
void setBlockSpacing(unsigned Bits);
/// Sets TheHeap, if there is room. A forked child starts again with no live blocks.
void openHeapAccounts();

struct Block {
  layout::HeapAccount *Account; // null if the block is unknown
  uint64_t Size;
};

/// Returns Address, so that a wrapper can end in this call.
void *noteAllocation(void *Address, uint64_t Size);
/// For a block that no wrapper has seen, of which probed code tells afterwards.
void noteAllocationAt(const tally_place_ &Place, layout::Pool From, void *Address, uint64_t Size);
/// Whether it is the block that this thread allocated last, and is live.
bool isLatestAllocation(const void *Address);
/// Comes before the allocator has the block back, when another thread could be given its address.
Block noteRelease(void *Address);
using Releaser = void *(*)(void *, uintptr_t, uintptr_t);
/// A quicker noteRelease(), followed by a call of Real with the other arguments.
void *release(void *Address, uintptr_t Second, uintptr_t Third, Releaser Real);
/// For a block that realloc has failed to replace.
void undoRelease(void *Address, Block Kept);
/// For a thread that has given up its record.
void noteThreadEndInHeap();
/// Size is 0 if it is unknown. Works without accounting too. False if this call has failed before.
bool noteFailure(uint64_t Size);

/// With several threads, it is within the margin of the peak.
uint64_t liveHeapBytes();

/// The innermost probed call of this thread, or null.
layout::Node *allocatingNode();

} // namespace tally::rt

#endif
