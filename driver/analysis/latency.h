// Adds up histograms over processes, and reads percentiles off them.

#ifndef TALLY_DRIVER_ANALYSIS_LATENCY_H
#define TALLY_DRIVER_ANALYSIS_LATENCY_H

#include "driver/model/latency.h"

namespace tally::analysis {

struct LatencyRow : model::Latency {
  uint64_t Calls = 0;
  uint64_t MaxNs = 0;

  /// The shortest duration that so many thousandths of the calls did not exceed.
  uint64_t percentile(uint64_t Thousandths) const;
};

bool hasLatencies(const model::Profile &Whole);
/// The one that took longest in all is first.
std::vector<LatencyRow> sumLatencies(const model::Profile &Whole);
/// On names that no process matched, and on calls that are missing.
void addNotesOnLatencies(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
