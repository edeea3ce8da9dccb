// Sorts the process's resident pages by what they hold.

#ifndef TALLY_RT_MEMORY_PAGE_WALK_H
#define TALLY_RT_MEMORY_PAGE_WALK_H

#include "rt/format/memory.h"

namespace tally::rt {

/// Returns their sum, or 0 if it has failed and the last walk stands. The kernel visits every page
/// for it. Needs the sampler's lock.
uint64_t walkPages(layout::MemorySamples &Into);

} // namespace tally::rt

#endif
