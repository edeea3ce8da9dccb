// Adds up parallel regions by their places in the source, over all call paths and processes.

#ifndef TALLY_DRIVER_ANALYSIS_OPENMP_H
#define TALLY_DRIVER_ANALYSIS_OPENMP_H

#include "driver/analysis/query.h"
#include "driver/model/openmp.h"

#include <map>

namespace tally::analysis {

struct ConstructRow {
  layout::OpenMpConstruct Is = layout::OpenMpConstruct::Region;
  model::OpenMpPlace Place;
  /// The function that the compiler made of a region, if it has probes. It knows whose source the
  /// region is in, which inlining hides from Place.
  model::FunctionId Body = model::Unprobed;
  uint32_t Level = 1;
  model::TeamFigures Sum;
  model::Spread WorkNs; // over the threads of all processes, whose numbers stand for ranks
  std::vector<ConstructRow> Parts; // the worksharing constructs of a region, in source order
};

/// The probed functions that the compiler made of regions, by file and line.
using BodiesByPlace = std::map<std::pair<llvm::StringRef, uint32_t>, model::FunctionId>;
BodiesByPlace bodiesByPlace(const model::Profile &Whole);

/// The share of the threads' time that was work.
double efficiencyOf(const ConstructRow &Row);

/// The most wall time first.
std::vector<ConstructRow> sumParallelRegions(const model::Profile &Whole);
/// Those that Wanted keeps, by function or file, in its order.
Shown<ConstructRow> selectRegions(std::vector<ConstructRow> Rows, const Query &Wanted,
                                  model::Names &Names);

struct SerialTime {
  uint64_t Processes = 0; // with parallel regions
  uint64_t WallNs = 0;    // see model::OpenMp::StartersWallNs
  uint64_t Ns = 0;
  uint64_t IdleNs = 0; // that leaves the other threads of their largest teams without work
  std::vector<std::pair<model::FunctionId, uint64_t>> Functions; // the most time first
};
SerialTime sumSerialTime(const model::Profile &Whole);

/// The threads of the process's largest team that is not nested, or 0.
uint32_t teamSizeOf(const model::Process &One);

} // namespace tally::analysis

#endif
