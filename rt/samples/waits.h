// The watcher's part in samples: where threads are blocked, how long they wait for a core, and
// when they or the whole process stand still. It also gives CPU time to the nodes of threads that
// get no signals.

#ifndef TALLY_RT_SAMPLES_WAITS_H
#define TALLY_RT_SAMPLES_WAITS_H

#include "rt/calls/moments.h"

namespace tally::rt {

/// For each new watcher. Without descriptors of its own, it must open no file.
void startWatchingWaits(bool MayOpenFiles);
/// For each of its rounds, before it hands any time on. Returns whether it has looked at the
/// threads, which it does not in every round.
bool watchWaits(Lateness Late);

} // namespace tally::rt

#endif
