// Gives a thread's paths their CPU figures, and the paths that only samples saw their wall time.

#ifndef TALLY_DRIVER_READER_SAMPLES_PATH_TIMES_H
#define TALLY_DRIVER_READER_SAMPLES_PATH_TIMES_H

#include "driver/reader/samples/dispatch_time.h"
#include "driver/reader/samples/shares.h"
#include "driver/reader/samples/stack_paths.h"
#include "driver/reader/samples/unseen_time.h"

namespace tally::reader {

/// Samples of a running or of a blocked thread.
struct Sighting {
  Place Where;
  uint64_t CpuNs = 0;
  uint64_t CpuSamples = 0;
  uint64_t BlockedNs = 0;
};

struct ThreadSightings {
  explicit ThreadSightings(size_t Nodes) : StalledNs(Nodes), MovedNs(Nodes), Timers(Nodes) {}

  std::vector<Sighting> All;
  // These three have an element for each node. The thread's other paths follow its nodes.
  Amounts StalledNs;
  Amounts MovedNs; // see PathFigures
  std::vector<NodeTimer> Timers;
  DispatchSamples Dispatches;
  bool KeepsHits = false;
};

/// Thread has its Times. A stall becomes a path of its own, whose function StallRow makes.
void settlePathTimes(ThreadSightings Seen, llvm::function_ref<model::FunctionId()> StallRow,
                     Experience &Known, model::Thread &Thread);

} // namespace tally::reader

#endif
