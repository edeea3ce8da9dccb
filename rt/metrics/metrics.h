// TALLY_METRICS: reads a thread's counters where its timers read the clock, as far as a budget
// lets.
//
// What the counters gain goes to the innermost call that is being measured. A path that the budget
// drops is never measured again, so the paths above it keep exact totals.

#ifndef TALLY_RT_METRICS_METRICS_H
#define TALLY_RT_METRICS_METRICS_H

#include "rt/format/layout.h"

namespace tally::rt {

/// For each new profile, a forked child's too, before its first timer.
void startMetrics(layout::Thread &First);

// See observers.h.
bool measureHandOver(layout::Thread &Me, layout::Node &NewOwner, uint64_t Now);

/// For each pause and resumption of the process.
void pauseMetrics(bool Pauses);
/// For a thread that is ending.
void stopMetrics(layout::Thread &Me);
/// Brings the figures of all open calls up to date. Safe in a signal handler.
void sweepMetrics(bool IsLast);
/// For each of the watcher's rounds: keeps those of long calls fresh, in case of a kill.
void watchMetrics();

} // namespace tally::rt

#endif
