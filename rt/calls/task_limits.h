// Keeps the watcher from taking a place that the program needs under a limit on tasks, such as
// `ulimit -u` or a cgroup's pids.max.
//
// A watcher starts only while most of the room is free. Should the program run out all the same,
// the watchers of all processes that were forked from one another leave.

#ifndef TALLY_RT_CALLS_TASK_LIMITS_H
#define TALLY_RT_CALLS_TASK_LIMITS_H

namespace tally::rt {

/// Returns what Start returns, or -EAGAIN where there is little room for the thread that it makes.
long startIfRoomIsAmple(long (*Start)());

/// Comes before each fork, so that parent and child learn of each other's shortage.
void shareShortageWithChildren();
/// The program has been refused a task. Returns whether other processes' watchers may yet leave,
/// having given them a moment to.
bool announceShortageOfTasks();
bool tasksAreShort();

} // namespace tally::rt

#endif
