// Lets a function without a node correct the edge through which it was called.

#ifndef TALLY_RT_CALLS_ARRIVAL_H
#define TALLY_RT_CALLS_ARRIVAL_H

#include "rt/format/layout.h"

namespace tally::rt {

/// The function at Entry runs for the first time since its library was loaded. The site that has
/// called it may still know that address for a function of a library that is gone.
void noteArrivalAt(layout::Thread &Me, uintptr_t Entry);

} // namespace tally::rt

#endif
