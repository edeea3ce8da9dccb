// Finds the light functions on the calling thread's stack, for figures that must name them exactly,
// as heap accounting does.

#ifndef TALLY_RT_LIGHT_CALLERS_H
#define TALLY_RT_LIGHT_CALLERS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// Probed is the innermost node with probes of its own, or null. Returns a node for the path of the
/// light calls below it, or Probed if there are none. Such nodes count no calls and have no time.
layout::Node *findLightPath(layout::Node *Probed);

/// For when code is unloaded, or the functions' records change.
void forgetLightCallers();

} // namespace tally::rt

#endif
