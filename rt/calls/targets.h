// The edges of a virtual or indirect site, and the two ways in which its probe finds them.
//
// It first tries the busiest edge, whose address does not depend on the target. Many hosts forbid a
// load to overtake a store whose address is not known yet, and the callee would have to wait for
// the look-up. For any other target, a routine looks in a hashed cache.

#ifndef TALLY_RT_CALLS_TARGETS_H
#define TALLY_RT_CALLS_TARGETS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// The edge from Site to Target, which is cached for next time. Null when memory has run out.
layout::Edge *findTarget(layout::Thread &Me, layout::Slot &Site, uintptr_t Target);

/// For the watcher, which has found a thread in a call through Seen.
void preferIfBusiest(const layout::Edge &Seen);

/// Says that the call just counted on Old arrived in Fn. Returns the edge that now counts it.
layout::Edge *correctTarget(layout::Thread &Me, layout::Edge &Old, layout::Function &Fn);
/// After dlclose. Other code may come to lie where a target was, and must not be counted as that.
void retireUnloadedEdges();

} // namespace tally::rt

#endif
