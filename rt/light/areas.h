// The memory in which one thread's light probes count.
//
// An area has room for every function that has run in the process, which is much to give each of a
// thousand threads that run a few. So most threads start with a piece for each function, which its
// probe finds through a hook. They take the area once that has cost as much as the area would.

#ifndef TALLY_RT_LIGHT_AREAS_H
#define TALLY_RT_LIGHT_AREAS_H

#include "rt/format/light.h"

namespace tally::rt {

/// The calling thread's, which it makes if need be. Null when memory has run out.
layout::LightCounters *openCounters(layout::Thread &Me);
/// Returns what the calling thread had in the parent, if anything.
const layout::LightCounters *forgetCountersInChild();

/// The place of the function's counters in a piece, or 0 if they belong in an area.
uintptr_t findPiece(layout::Thread &Me, const layout::LightHandle &Handle);
/// The word for the thread's longest area, which is of the Wanted size if it can be. 0 if the
/// thread has none.
uint64_t findArea(layout::Thread &Me, uint32_t Wanted);

} // namespace tally::rt

#endif
