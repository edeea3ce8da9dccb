// The edges of a virtual or indirect site, and the cache through which its probe finds them
// without a branch that depends on the target.

#ifndef TALLY_RT_CALLS_TARGETS_H
#define TALLY_RT_CALLS_TARGETS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// The edge from Site to Target, which is cached for next time. Null when memory has run out.
layout::Edge *findTarget(layout::Thread &Me, layout::Slot &Site, uintptr_t Target);

/// Says that the call just counted on Old arrived in Fn. Returns the edge that now counts it.
layout::Edge *correctTarget(layout::Thread &Me, layout::Edge &Old, layout::Function &Fn);

} // namespace tally::rt

#endif
