// The names in TALLY_LATENCY, and which functions they mean.

#ifndef TALLY_RT_LATENCY_NAMES_H
#define TALLY_RT_LATENCY_NAMES_H

#include "rt/format/latency.h"

namespace tally::rt {

/// Null unless latencies are being recorded.
[[gnu::visibility("hidden")]] extern layout::LatencyNames *TheLatencyNames;

/// For each new profile, before its first node.
void startLatencyNames(layout::Thread &First);
/// Whether Fn is a region, or has one of the names. It notes those names as matched.
bool wantsLatency(const layout::Function &Fn);
/// For the end of the process.
void warnOfUnmatchedNames();

} // namespace tally::rt

#endif
