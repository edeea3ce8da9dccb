// Charges each block to the call path that allocated it, until any thread frees it.
//
// Blocks get no header: their sizes and accounts are in a side table, where one that predates the
// accounting is simply not found. Nothing here changes errno or gives a thread a record.

#ifndef TALLY_RT_HEAP_ACCOUNTS_H
#define TALLY_RT_HEAP_ACCOUNTS_H

#include "rt/heap/records.h"

namespace tally::rt {

/// Null unless the heap is being accounted for.
extern layout::HeapTotals *TheHeap;

/// Sets TheHeap, if there is room. A forked child starts again with no live blocks.
void openHeapAccounts();

struct Block {
  layout::HeapAccount *Account; // null if the block is unknown
  uint64_t Size;
};

void noteAllocation(void *Address, uint64_t Size);
/// Comes before the allocator has the block back, when another thread could be given its address.
Block noteRelease(void *Address);
/// For a block that realloc has failed to replace.
void undoRelease(void *Address, Block Kept);
/// Size is 0 if it is unknown. Works without accounting too.
void noteFailure(uint64_t Size);

/// The innermost probed call of this thread, or null.
layout::Node *allocatingNode();
/// Null if Path has never allocated.
layout::HeapAccount *findAccount(const layout::Node &Path);

} // namespace tally::rt

#endif
