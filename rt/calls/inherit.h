// Rebuilds, in a forked child, the nodes that its live frames point to: at the same addresses,
// with no calls and no time. Any other old address holds zeroes, which probes can write to
// harmlessly, so a fork costs the same however large the parent's tree is.

#ifndef TALLY_RT_CALLS_INHERIT_H
#define TALLY_RT_CALLS_INHERIT_H

#include "rt/format/layout.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// Also sets the thread's position.
void inheritOpenCalls(layout::Thread &Me, const ParentMapping &Parent,
                      layout::Slot *ParentPosition);

} // namespace tally::rt

#endif
