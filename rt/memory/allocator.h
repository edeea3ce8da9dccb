// Asks the program's allocator how much it has handed out, and how much more it holds.

#ifndef TALLY_RT_MEMORY_ALLOCATOR_H
#define TALLY_RT_MEMORY_ALLOCATOR_H

namespace tally::rt {

/// Calls libc and takes the allocator's locks, so it is not for the watcher, a hook or malloc
/// itself. In a signal handler it does nothing.
void sampleAllocator();
/// The same after sampleMemory(), but it gives up if the answer would hold up the exit.
void sampleAllocatorAtExit();

} // namespace tally::rt

#endif
