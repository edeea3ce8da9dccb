// Corrects the totals that shared nodes leave uncertain, by the stacks that samples saw.
//
// rt/format/totals.h divides a shared node's time among its callers by their calls, which is wrong
// where a function's cost depends on its caller. Samples know better, once there are enough.

#ifndef TALLY_DRIVER_READER_SAMPLES_SHARED_TOTALS_H
#define TALLY_DRIVER_READER_SAMPLES_SHARED_TOTALS_H

#include "driver/model/profile.h"
#include "rt/format/thread_walk.h"

namespace tally::reader {

/// Of one thread's time at or below shared nodes.
struct SharedTime {
  llvm::DenseMap<uint64_t, uint64_t> OnStackNs; // by layout::StackShare::Key
  uint64_t WalkedNs = 0;                        // the CPU time that those are parts of
  uint64_t CpuNs = 0;                           // all that samples saw there
  uint64_t BlockedNs = 0;                       // seen or not
  uint64_t Samples = 0;                         // in the whole process, whose sum is what counts
};

/// For each path, whether it is shared or lies below one that is.
std::vector<bool> findUncertainPaths(llvm::ArrayRef<model::Path> Paths);

/// Paths have their wall and CPU times. Ids gives the place among them of each of the figures'
/// paths.
void correctSharedTotals(const ThreadFigures<std::vector> &Figures, const SharedTime &Seen,
                         llvm::ArrayRef<model::PathId> Ids, std::vector<model::Path> &Paths);

} // namespace tally::reader

#endif
