// Which metrics a profile has, and what a reader should know of them.

#ifndef TALLY_DRIVER_ANALYSIS_METRICS_H
#define TALLY_DRIVER_ANALYSIS_METRICS_H

#include "driver/model/profile.h"
#include "rt/format/metrics.h"

namespace tally::analysis {

/// Those that any process measured, in the order in which they were asked for.
std::vector<model::MetricId> metricsOf(const model::Profile &Whole);

inline llvm::StringRef metricName(model::MetricId Id) { return layout::MetricKinds[Id].Name; }
/// Whether it counts nanoseconds.
inline bool isTimeMetric(model::MetricId Id) { return isTime(layout::MetricKinds[Id]); }

void addNotesOnMetrics(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
