// The course of RSS in fixed space, and the call paths under which it grew. Needs the sampler's
// lock.

#ifndef TALLY_RT_MEMORY_HISTORY_H
#define TALLY_RT_MEMORY_HISTORY_H

#include "rt/format/memory.h"

namespace tally::rt {

/// Adds the latest reading. When the points run out, each comes to stand for twice the time.
void extendTimeline(layout::MemorySamples &Samples);
/// Shares Bytes among the paths where the watcher last saw the threads, by their page faults.
void chargeGrowth(layout::MemorySamples &Samples, uint64_t Bytes);

} // namespace tally::rt

#endif
