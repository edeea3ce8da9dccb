// Asks the program's allocator how much it has handed out, and how much more it holds.
//
// Only the program itself may ask for this. glibc walks its free lists to answer, which crashes a
// program that has written to a freed block, and hangs one that is inside malloc.

#ifndef TALLY_RT_MEMORY_ALLOCATOR_H
#define TALLY_RT_MEMORY_ALLOCATOR_H

namespace tally::rt {

/// Calls libc and takes the allocator's locks, so it is not for the watcher, a hook or malloc
/// itself. In a signal handler it does nothing.
void sampleAllocator();

} // namespace tally::rt

#endif
