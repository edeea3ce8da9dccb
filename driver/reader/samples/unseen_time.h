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

/// What the threads of a process that have been read so far say of its functions. A short thread
/// has too few sightings of its own.
class Experience {
public:
  /// The nodes come first among Paths. Sums are the thread's, without its stalls.
  void learnFrom(llvm::ArrayRef<model::Path> Paths, const model::ThreadTimes &Sums,
                 const Evidence &Seen);
  /// What that many calls of the function take on a CPU.
  uint64_t costOf(model::FunctionId Fn, uint64_t Calls) const;
  bool mostlyBlocks(model::FunctionId Fn) const;

private:
  struct OfFunction {
    uint64_t Sightings = 0; // while it ran
    uint64_t Calls = 0;
    uint64_t CpuNs = 0; // by samples, like the next
    uint64_t BlockedNs = 0;
  };
  llvm::DenseMap<model::FunctionId, OfFunction> Functions;
  uint64_t AllSightings = 0;
  uint64_t AllCpuNs = 0;
};

/// Changes Seen.SelfNs, within its pools.
void spreadUnseenTime(llvm::ArrayRef<model::Path> Paths, llvm::ArrayRef<NodeTimer> Timers,
                      const Experience &Known, Evidence &Seen);
/// Adds the part of a thread's blocked time that no look has found to Seen.BlockedNs, in the
/// functions that are known to block.
void placeUnseenSleeps(llvm::ArrayRef<model::Path> Paths, uint64_t BlockedNs,
                       const Experience &Known, Evidence &Seen);

} // namespace tally::reader

#endif
