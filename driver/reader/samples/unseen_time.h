// Hands on the time that the watcher never came for.
//
// A timed node owns the time of its hot callees until the watcher finds the thread there. A short
// thread, or a large tree, has many owners that it never meets, and they would keep it all. Those
// callees get what their calls have cost wherever else they were seen.

#ifndef TALLY_DRIVER_READER_SAMPLES_UNSEEN_TIME_H
#define TALLY_DRIVER_READER_SAMPLES_UNSEEN_TIME_H

#include "driver/model/profile.h"
#include "driver/reader/samples/node_times.h"
#include "rt/format/figures.h"

namespace tally::reader {

/// What a node's record says of its timer.
struct NodeTimer {
  NodeTimer() = default;
  NodeTimer(const layout::Node &Record, const PathFigures &Figures);

  layout::TimerState State = layout::TimerState::On;
  bool CallsShared = false;
  uint64_t UntimedCalls = 0;
  uint64_t UnsettledNs = 0;
  // Of the time that it has owned, in ticks.
  uint64_t Unsettled = 0;
  uint64_t Owned = 0;
};

/// Changes Seen.SelfNs, within its pools. The nodes come first among Paths.
void spreadUnseenTime(llvm::ArrayRef<model::Path> Paths, llvm::ArrayRef<NodeTimer> Timers,
                      uint64_t CpuNs, Evidence &Seen);

} // namespace tally::reader

#endif
