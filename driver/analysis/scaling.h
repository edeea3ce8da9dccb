// Sets runs of one program on different numbers of ranks and threads side by side.

#ifndef TALLY_DRIVER_ANALYSIS_SCALING_H
#define TALLY_DRIVER_ANALYSIS_SCALING_H

#include "driver/analysis/slowest.h"

namespace tally::analysis {

/// What matters of one run to its scaling.
struct ScaledRun {
  explicit ScaledRun(const model::Profile &Whole);
  uint64_t workers() const { return uint64_t{Ranks} * Threads; }

  const model::Profile &Whole;
  uint32_t Ranks = 1;
  uint32_t Threads = 1; // of a rank
  uint64_t WallNs = 0;
  std::map<CodePart, uint64_t> SlowestNs; // the caller fills it in from SlowestTimes
};

struct ScaledFunction {
  CodePart Part;                 // in the last run that has it
  size_t Run = 0;                // that run's index
  std::vector<uint64_t> Ns;      // by run
  double LostNs = 0;             // in the last run, against perfect scaling
  std::optional<size_t> StopsAt; // the first run to which it loses enough to matter
};

class Scaling {
public:
  /// Runs has the fewest workers first, and the first is the baseline. In weak scaling the problem
  /// grows with the workers, so the ideal time stays the same.
  Scaling(llvm::ArrayRef<const ScaledRun *> Runs, bool IsWeak) : Runs(Runs.vec()), IsWeak(IsWeak) {}

  double idealNs(uint64_t BaselineNs, size_t Run) const;
  /// Nothing where either time is zero.
  std::optional<double> efficiency(uint64_t BaselineNs, uint64_t Ns, size_t Run) const;
  /// Those that stop scaling first come first, and then those that lose the most.
  std::vector<ScaledFunction> functions() const;

  const std::vector<const ScaledRun *> Runs;
  const bool IsWeak;
};

} // namespace tally::analysis

#endif
