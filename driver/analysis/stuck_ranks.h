// Finds the ranks of a job that wait in MPI only for one another, and so would wait for ever.

#ifndef TALLY_DRIVER_ANALYSIS_STUCK_RANKS_H
#define TALLY_DRIVER_ANALYSIS_STUCK_RANKS_H

#include "driver/analysis/ranks.h"

namespace tally::analysis {

struct StuckRanks {
  RankSet Ranks;               // empty if none is stuck
  uint64_t ShortestWaitNs = 0; // among them
};

/// A rank is left out if any partner that it may be waiting for can still move. Of several jobs,
/// this gives the first that has stuck ranks.
StuckRanks findStuckRanks(const model::Profile &Whole);

} // namespace tally::analysis

#endif
