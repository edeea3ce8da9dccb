// The thread that looks where the others are, and so gives time to calls that are not timed.
//
// It is a thread because a timer signal would interrupt the program's system calls. libc does not
// know of it, so malloc, stdio and shared_ptr keep their single-thread shortcuts. For the same
// reason it has no thread-local storage, and nothing that it calls may reach libc.

#ifndef TALLY_RT_CALLS_WATCHER_H
#define TALLY_RT_CALLS_WATCHER_H

#include "rt/format/layout.h"

#include <sys/stat.h>

namespace tally::rt {

/// A feature that needs its looks may lower this before it starts, to no less than a millisecond.
[[gnu::visibility("hidden")]] inline uint64_t LongestWatcherPauseNs = 16'000'000;

/// Shorter waits for a core are frequent on a busy machine, and so spread evenly over the code.
constexpr uint64_t ShortestStallNs = 40'000'000;

/// Does nothing unless timing is adaptive. It has the rights of the thread that starts it.
void startWatcher();
/// Returns whether it was running. It is gone once the kernel, too, no longer counts it as a
/// thread.
bool stopWatcher(bool UntilItIsGone = false);
/// Stops it, and is safe on the watcher itself and while holding a lock that it waits for. Returns
/// whether it has ended now, and so can be started again.
bool dismissWatcher();
/// Takes it out of the links of /proc/self/task, by which a sandbox checks that it has one thread.
void hideWatcherIn(struct stat &Status);
bool isWatcher(long Tid);
bool isOnWatcher();
/// Ends the watcher for good, from its own handler of a fault.
void abandonWatcher();
/// For after a change of rights. A file server makes one for each request, and a start takes far
/// longer, so it may be left for reviveWatcher().
void restartWatcher();
/// Starts it again if it has ended because the program gave up rights.
void reviveWatcher();
void forgetWatcherInChild();

/// For the watcher, with each reading of the clock that it goes by. If the process is stopped in
/// the middle of a round, only the next round can tell, and this one must hand no more time on.
bool roundWasHeldUp(uint64_t Now);

/// For the watcher: the thread has stood still for Ticks, which are to go to no untimed call.
/// Returns the node that has them, and lowers Ticks by what was handed on already.
layout::Node &keepWithOwner(layout::Thread &Other, uint64_t &Ticks);

} // namespace tally::rt

#endif
