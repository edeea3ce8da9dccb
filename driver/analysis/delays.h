// Who made whom wait in a job, and the efficiencies that follow from it.

#ifndef TALLY_DRIVER_ANALYSIS_DELAYS_H
#define TALLY_DRIVER_ANALYSIS_DELAYS_H

#include "driver/model/profile.h"

#include <map>

namespace tally::analysis {

/// The rank that some waiting was mostly for.
struct Latecomer {
  int32_t Rank = -1; // none, if no partner was late
  uint64_t Ns = 0;   // of the waiting
  model::Activity Running;
  model::Activity AllRunning; // what the late ranks were mostly running, whichever they were
};

class DelaySums {
public:
  void add(const model::Delay &One) {
    Sums[{One.Rank, One.Running.Fn, One.Running.Callee}] += One.Ns;
  }
  Latecomer latecomer() const;

private:
  /// Of one rank, or of all.
  model::Activity mainActivity(std::optional<int32_t> Rank) const;

  std::map<std::tuple<int32_t, model::FunctionId, model::FunctionId>, uint64_t> Sums;
};

/// Shares between 0 and 1, of the time from MPI_Init to MPI_Finalize. The first is the product of
/// the others.
struct Efficiencies {
  double Parallel = 1;
  double LoadBalance = 1;   // the mean work over the most
  double Serialisation = 1; // the most work over the time that the job would take with no transfer
  double Transfer = 1;      // that time over the real one
  bool IsEstimated = false;
};

/// Nothing unless every rank's waiting is known.
std::optional<Efficiencies> efficienciesOf(const model::Profile &Whole);

/// Whether enough of the time was not measured call by call to matter to its waiting.
inline bool waitingIsEstimated(uint64_t UnmeasuredNs, uint64_t Ns) {
  constexpr uint64_t Negligible = 50;
  return UnmeasuredNs > Ns / Negligible;
}

} // namespace tally::analysis

#endif
