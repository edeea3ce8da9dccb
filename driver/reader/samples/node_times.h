// Divides a thread's time among its nodes: running, waiting for a core, and blocked.
//
// The kernel's three sums are exact, and so is much of the nodes' wall time. Samples only say how
// the sums divide, so the nodes' figures always add up to them.

#ifndef TALLY_DRIVER_READER_SAMPLES_NODE_TIMES_H
#define TALLY_DRIVER_READER_SAMPLES_NODE_TIMES_H

#include "driver/model/samples.h"
#include "driver/reader/samples/shares.h"

namespace tally::reader {

/// What was measured of a thread. Each vector has an element for each node, the root first.
struct Evidence {
  explicit Evidence(size_t Nodes)
      : SelfNs(Nodes), CpuNs(Nodes), BlockedNs(Nodes), CpuSamples(Nodes), Looks(Nodes),
        Pools(Nodes) {}

  Amounts SelfNs; // all 0 if calls were not timed
  Amounts CpuNs;  // by samples, like the next
  Amounts BlockedNs;
  Amounts CpuSamples;
  Amounts Looks; // at which the watcher found the thread there
  /// Nodes with the same number here have estimated self times, of which the sum is exact.
  std::vector<uint32_t> Pools;
  std::vector<bool> IsSwitchedOff; // the program wants its wall time to stay with its caller
};

struct NodeTimes {
  Amounts CpuNs;
  Amounts RunnableNs;
  Amounts BlockedNs;
  /// The estimates among the self times, raised where samples found more CPU time than that.
  Amounts SelfNs;
  /// If it never blocked, its CPU time comes more from its wall time than from samples.
  std::vector<bool> IsClocked;
};

NodeTimes divideAmongNodes(const model::ThreadTimes &Sums, Evidence Seen);

} // namespace tally::reader

#endif
