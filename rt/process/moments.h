// The features' part in the start of a profile. moments.cpp also defines rt/calls/moments.h's.

#ifndef TALLY_RT_PROCESS_MOMENTS_H
#define TALLY_RT_PROCESS_MOMENTS_H

#include "rt/calls/moments.h"

namespace tally::rt {

/// For each new profile, a forked child's too, before its first timer.
void startFeatures(layout::Thread &First);
/// For a forked child, while the parent's records are still in place.
void forgetFeaturesInChild();
/// For a forked child, once it has its own records and its open calls.
void resumeFeaturesInChild();

} // namespace tally::rt

#endif
