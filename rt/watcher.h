// The thread that looks where the others are, and so gives time to calls that are not timed.
// It is a thread because a timer signal would interrupt the program's system calls.

#ifndef TALLY_RT_WATCHER_H
#define TALLY_RT_WATCHER_H

namespace tally::rt {

/// Does nothing unless timing is adaptive. Calls libc, which calls malloc.
void startWatcher();
/// Returns whether it was running. Calls libc.
bool stopWatcher();
/// Waits until the kernel, too, no longer counts it among the process's threads.
void waitUntilWatcherIsGone();
void forgetWatcherInChild();

} // namespace tally::rt

#endif
