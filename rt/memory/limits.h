// The kernel's counters for the process, and what is left under the nearest limit on its memory.

#ifndef TALLY_RT_MEMORY_LIMITS_H
#define TALLY_RT_MEMORY_LIMITS_H

#include "rt/format/memory.h"

namespace tally::rt {

/// Updates the peak, swap, faults and headroom. Needs the sampler's lock.
void readCountersAndLimits(layout::MemorySamples &Into);

} // namespace tally::rt

#endif
