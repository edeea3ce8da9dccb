// Tells which stack of a program without probes is allocating, so that heap accounting has paths.

#ifndef TALLY_RT_SAMPLES_ALLOCATIONS_H
#define TALLY_RT_SAMPLES_ALLOCATIONS_H

#include "rt/format/samples.h"

namespace tally::rt {

/// The sample for the stack of the calling thread, which is at its root. Null unless `tally run`
/// has preloaded the runtime. It calls libc, and so is not for hooks.
layout::Sample *findAllocatingSample(layout::Thread &Me);

} // namespace tally::rt

#endif
