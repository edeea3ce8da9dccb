// Judges a comparison of two sets of runs by how the runs of each set vary.

#ifndef TALLY_DRIVER_ANALYSIS_SET_COMPARISON_H
#define TALLY_DRIVER_ANALYSIS_SET_COMPARISON_H

#include "driver/analysis/comparison.h"

namespace tally::analysis {

struct RunInSet {
  uint64_t StartUnixNs = UINT64_MAX;
  std::vector<const model::Thread *> Threads;
};
/// Oldest first.
using RunSet = std::vector<RunInSet>;

/// Found pairs the functions of all runs added up. Afterwards its figures are those of a typical
/// run, and only what is beyond the noise has changed.
void judgeSets(const RunSet &Old, const RunSet &New, Comparison &Found);

} // namespace tally::analysis

#endif
