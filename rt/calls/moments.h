// The moments at which the core and the features need something of the folders above them.
//
// rt/process defines each of these with direct calls, so that nothing here includes a feature. A
// process's start, a forked child's and the exit need no entry: rt/process sees those itself.

#ifndef TALLY_RT_CALLS_MOMENTS_H
#define TALLY_RT_CALLS_MOMENTS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// A probe has found no record for its thread. Starts the runtime, sets up a forked child or
/// attaches the thread, as needed. Null if nothing can be recorded.
layout::Thread *findThreadSlowly();
/// Whether the process will record nothing from here on.
bool hasGivenUp();

/// The calling thread has just got Me for its record. It may be inside a hook or a signal handler.
void onThreadStart(layout::Thread &Me);
/// It is ending, and Me is still its own.
void onThreadEnd(layout::Thread &Me);
/// It has given its record up.
void afterThreadEnd();

/// The node is in its tree, and no call has entered it yet.
void onNewNode(layout::Node &New);

/// Probed code is about to call a function that has a role.
void prepareFor(layout::Thread &Me, const layout::Function &Native);

// These three run on the watcher.
void onWatcherStart();
/// How much later a round comes than it would have if the last one had taken no time, and the pause
/// no more than was asked.
struct Lateness {
  uint64_t Ns;
  bool IsFromRound; // much of it arose in that round, and not in the pause
};
/// Comes before the watcher reads any record. False ends the watcher.
bool beforeWatcherRound(Lateness Late);
void afterWatcherRound();
/// Comes after one round in a few dozen.
void onWatcherChores();

/// The allocator has refused a block. It allocates nothing, and leaves errno alone.
void onFailedAllocation(uint64_t Size);

/// Brings the file up to date, as the process is likely to end. Safe in a signal handler.
void noteLastWords();

} // namespace tally::rt

#endif
