// Reads the counters that the kernel keeps for each thread without being asked.

#ifndef TALLY_RT_METRICS_COUNTERS_H
#define TALLY_RT_METRICS_COUNTERS_H

#include "rt/format/metrics.h"

namespace tally::rt {

/// Indexed by layout::MetricSource.
struct ThreadCounters {
  uint64_t Values[static_cast<size_t>(layout::MetricSource::SoftwareEvent)];
};

constexpr uint32_t bitOf(layout::MetricSource Source) {
  return 1U << static_cast<unsigned>(Source);
}

/// Sources has a bit for each counter that is needed.
void readOwnCounters(uint32_t Sources, ThreadCounters &Into);
/// Those of another thread of the process. It is much dearer, and what cannot be read is 0.
void readCountersOf(int Tid, uint32_t Sources, ThreadCounters &Into);

} // namespace tally::rt

#endif
