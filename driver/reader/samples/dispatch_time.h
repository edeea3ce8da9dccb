// Hands the time in which a thread waits to know a call's target on to the targets.
//
// Without probes, a call through a pointer that the processor has guessed wrong is seen as time at
// the start of its callee. A probe compares the target first, so the same wait comes before the
// position has moved, in the routine that looks for the edge. An expression evaluator would
// otherwise show half of its leaves' time in their callers. Where the guesses are right, the
// routine takes only its own time, and that stays with the caller.

#ifndef TALLY_DRIVER_READER_SAMPLES_DISPATCH_TIME_H
#define TALLY_DRIVER_READER_SAMPLES_DISPATCH_TIME_H

#include "driver/model/profile.h"
#include "driver/reader/samples/node_times.h"

namespace tally::reader {

/// The samples that fell in that routine, on one thread.
struct DispatchSamples {
  llvm::DenseMap<model::FunctionId, uint64_t> CpuNsByCaller;
  uint64_t CpuNs = 0;
  uint64_t Count = 0;
  double RoutineNs = 0; // what it takes by itself, which is no wait
};

/// Changes Seen.SelfNs and Seen.CpuNs, within its pools.
void handOnDispatchTime(const DispatchSamples &Found, const model::Thread &Thread, Evidence &Seen);

} // namespace tally::reader

#endif
