// Finds out which of the metrics that were asked for this process can have.

#ifndef TALLY_RT_METRICS_CHOICE_H
#define TALLY_RT_METRICS_CHOICE_H

#include "rt/format/metrics.h"

namespace tally::rt {

/// Fills in Count, Kinds and UserOnly. The events that fail for one cause share one warning.
void chooseMetrics(layout::MetricSet &Into);

/// For a thread that cannot have the events that the process had as it started.
void warnOfLostEvents(long Error);

} // namespace tally::rt

#endif
