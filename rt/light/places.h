// Gives each light function a place for its counters. rt/format/light.h draws the records.
//
// Where nothing can be recorded, probes count into spare room that nobody reads.

#ifndef TALLY_RT_LIGHT_PLACES_H
#define TALLY_RT_LIGHT_PLACES_H

#include "rt/format/light.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// Null until a light probe has run in this process.
[[gnu::visibility("hidden")]] extern layout::LightCode *TheLightCode;

/// The address of the function's place on the calling thread.
uintptr_t findLightPlace(layout::LightHandle &Handle);
/// Null unless the function has a place.
layout::Function *functionOf(const layout::LightHandle &Handle);

/// A forked child starts with no places, and keeps counters only for the calls that are open. Light
/// probes count nothing between these two.
void forgetLightCodeInChild();
void inheritLightCalls(layout::Thread &Me, const ParentMapping &Parent);
/// Marks the profile if a call has gone on counting that was not found to be open. It may have been
/// on a stack that a coroutine had copied away, or on a fiber that came from another thread.
void checkForLostLightCalls();

} // namespace tally::rt

#endif
