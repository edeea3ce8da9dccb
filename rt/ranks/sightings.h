// Where the watcher has lately seen a rank, which tells what it was running when it came late.

#ifndef TALLY_RT_RANKS_SIGHTINGS_H
#define TALLY_RT_RANKS_SIGHTINGS_H

#include "rt/format/layout.h"

namespace tally::rt {

// See MpiServices in rt/mpi/services.h.
void followThread();
const layout::Node *seenBetween(uint64_t FromTicks, uint64_t ToTicks);

/// For the watcher, after it has looked at all threads.
void noteSighting();
void forgetSightingsInChild();

} // namespace tally::rt

#endif
