// CPU time apart from waiting, for every thread: the moments at which rt/process comes here.

#ifndef TALLY_RT_SAMPLES_SAMPLES_H
#define TALLY_RT_SAMPLES_SAMPLES_H

#include "rt/format/layout.h"

namespace tally::rt {

/// For each new profile, a forked child's too. First is its first thread.
void startSamples(layout::Thread &First);
/// For a forked child, while the parent's records are still in place.
void forgetSamplesInChild();
bool recordsCpuTime();

// These three are for the calling thread.
void startThreadSamples(layout::Thread &Me);
/// It is about to run Routine, which stands for it if it ends without a sample.
void noteThreadRoutine(uintptr_t Routine);
void stopThreadSamples(layout::Thread &Me);

/// Comes just before each pause and resumption of the process.
void prepareSamplesForPause();
/// Brings all threads' sums up to date. Safe in a signal handler.
void sweepSamples();

} // namespace tally::rt

#endif
