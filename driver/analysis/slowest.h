// The time by which each function and parallel region of one run is judged in its scaling.
//
// Waiting is an effect, so it gets no row of its own. Where the same thread is always the slow one,
// the cause shows in that thread's functions. Where the slow one changes, it shows in the wall time
// of the parallel region, or in the waiting of even that rank which waits least.

#ifndef TALLY_DRIVER_ANALYSIS_SLOWEST_H
#define TALLY_DRIVER_ANALYSIS_SLOWEST_H

#include "driver/analysis/openmp.h"

#include <map>
#include <optional>
#include <set>

namespace tally::analysis {

/// A function, or a parallel region. That is the function which the compiler made of it, or where
/// that has no probes, the function that has the region and its line, which may be 0.
using CodePart = std::pair<model::FunctionId, std::optional<uint32_t>>;

class SlowestTimes {
public:
  explicit SlowestTimes(const model::Profile &Whole);
  /// Takes each of the run's threads, with its own paths.
  void addThread(const model::Process &Of, const model::Thread &One);
  std::map<CodePart, uint64_t> result() const;

private:
  using Times = std::map<CodePart, uint64_t>;

  Times regionsOf(const model::Process &One) const;
  /// Whether the row of its parallel region has the function's time.
  bool isRegionsOwn(const model::Function &Fn) const;
  Times functionsOf(const model::Process &Of, const model::Thread &One) const;
  void moveWaiting(const model::Process &Of, Times &Own) const;

  const model::Profile &Whole;
  BodiesByPlace Bodies;
  std::set<std::pair<llvm::StringRef, uint32_t>> RegionPlaces;
  const model::Process *LeastWaiting = nullptr;
  Times Slowest;
  Times Shortest; // of MPI_Init and MPI_Finalize
};

} // namespace tally::analysis

#endif
