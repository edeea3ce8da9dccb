// Sums by group and by value, and what a report says about regions and pauses.

#ifndef TALLY_DRIVER_ANALYSIS_REGIONS_H
#define TALLY_DRIVER_ANALYSIS_REGIONS_H

#include "driver/analysis/sums.h"

#include "llvm/ADT/SmallVector.h"

namespace tally::analysis {

/// Never empty.
llvm::SmallVector<llvm::StringRef, 2> groupsOf(const model::Catalog &Code, model::FunctionId Fn);

struct GroupRow {
  llvm::StringRef Name;
  uint64_t Members = 0;
  model::Figures Sum; // calls and times; the total is the time with any member on the path
};
/// The most self time first.
std::vector<GroupRow> sumGroups(const model::Catalog &Code, Threads Scope);

struct ValueRow {
  model::Value Samples;
  std::vector<model::FunctionId> Path; // outermost first; at most its last MaxValuePath functions
};
constexpr size_t MaxValuePath = 64;
/// One for each name and call path, by name and then with the most samples first.
std::vector<ValueRow> sumValues(Threads Scope);

/// One for each name, the most first.
std::vector<model::RegionFault> sumRegionFaults(const model::Profile &Whole);
void addNotesOnRegions(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
