// Work that may hang or crash, done in a copy of the process, which can be stopped. The copy sends
// no SIGCHLD, wait() ignores it, and it records nothing.

#ifndef TALLY_RT_CALLS_PROCESS_COPY_H
#define TALLY_RT_CALLS_PROCESS_COPY_H

#include <cstddef>
#include <cstdint>

namespace tally::rt {

/// Zeroed memory that copies share with the process, or null.
void *mapSharedMemory(size_t Size);

/// Waits for Work, which gets CpuNs of processor time, and WaitNs more for locks that other
/// threads held when the copy was made.
void runInCopy(uint64_t CpuNs, uint64_t WaitNs, void (*Work)(void *), void *Argument);

} // namespace tally::rt

#endif
