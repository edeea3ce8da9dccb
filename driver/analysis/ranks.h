// What the ranks of a job say when they are set side by side.

#ifndef TALLY_DRIVER_ANALYSIS_RANKS_H
#define TALLY_DRIVER_ANALYSIS_RANKS_H

#include "driver/analysis/delays.h"
#include "driver/analysis/sums.h"

namespace tally::analysis {

/// A set of ranks, as the first and last of each stretch.
class RankSet {
public:
  /// Ranks must come in their order.
  void add(int32_t First, int32_t Last);
  void add(int32_t Rank) { add(Rank, Rank); }
  uint64_t size() const { return Count; }
  /// "0-3,8", which ends in ",..." after MostStretches.
  std::string text(size_t MostStretches = SIZE_MAX) const;
  /// "rank 3" or "ranks 0-3,8", kept short.
  std::string phrase() const;

private:
  std::vector<std::pair<int32_t, int32_t>> Stretches;
  uint64_t Count = 0;
};

/// Of the largest job, and at least one more than the highest rank.
uint64_t jobSizeOf(const model::Profile &Whole);
/// The ranks that belong to one of the jobs but left no profile.
RankSet missingRanks(const model::Profile &Whole);
std::vector<std::string> notesOnJobs(const model::Profile &Whole);

inline uint64_t outsideMpiNs(const model::Rank &One) { return One.WallNs - One.MpiNs; }

struct NodeRow {
  RankSet Ranks;
  model::Rank Sum; // of all its ranks' figures
  llvm::StringRef Host;
};
/// In the order of their first ranks.
std::vector<NodeRow> sumNodes(const model::Profile &Whole);

/// A rank that works for longer than the others or comes later, while they wait in MPI.
struct Straggler {
  const model::Rank *Slowest = nullptr;
  double ExtraNs = 0;    // its work above the mean of the others, if that is notable
  model::Activity Cause; // if one function has much of that
};

struct Balance {
  bool IsTimed = false;
  model::Rank Sum;
  model::Spread OutsideMpiNs;
  model::Spread WorkNs;
  model::Spread MpiNs;
  bool WaitsMuch = false; // enough to matter to the job
  Latecomer Late;
  std::optional<Straggler> WaitedFor;
  /// The functions other than MPI's whose slowest rank matters to the job, the worst first.
  std::vector<const model::FunctionSpread *> Uneven;
};
Balance balanceOf(const model::Profile &Whole);

/// Null if no rank called the function.
const model::FunctionSpread *spreadOf(const model::Profile &Whole, model::FunctionId Fn);

} // namespace tally::analysis

#endif
