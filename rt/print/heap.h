// What the runtime itself prints about the heap: at exit, and when memory has run out.

#ifndef TALLY_RT_PRINT_HEAP_H
#define TALLY_RT_PRINT_HEAP_H

#include <cstdint>

namespace tally::rt {

/// Prints nothing if the heap is not accounted for. Calls libc.
void printHeap();

// These allocate nothing and leave errno alone.

/// Records the failure, and tells of it if it is the process's first.
void reportFailedAllocation(uint64_t Size);
/// For a thread that has aborted. Does nothing unless std::bad_alloc is why.
void reportUncaughtBadAlloc();

} // namespace tally::rt

#endif
