// Sorts the process's resident pages by what they hold.

#ifndef TALLY_RT_MEMORY_PAGE_WALK_H
#define TALLY_RT_MEMORY_PAGE_WALK_H

#include "rt/memory/records.h"

namespace tally::rt {

/// Returns their sum, or 0 if it has failed and the last walk stands. The kernel visits every page
/// for it. Needs the sampler's lock.
uint64_t walkPages(layout::MemorySamples &Into);

/// Whether the last walk met memory that a fork can harm or be held up by: a device's, huge pages
/// from a pool, and what is locked, is kept from children or has a userfaultfd.
bool hasForkSensitivePages();

} // namespace tally::rt

#endif
