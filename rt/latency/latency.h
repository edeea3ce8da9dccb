// TALLY_LATENCY: a histogram of the calls of the named functions and of all regions, and their
// slowest calls. It reads no clock of its own, but keeps those functions' timers on.

#ifndef TALLY_RT_LATENCY_LATENCY_H
#define TALLY_RT_LATENCY_LATENCY_H

#include "rt/format/layout.h"

namespace tally::rt {

/// For each new profile, before its first node.
void startLatencies(layout::Thread &First);
/// Sets Node::Latencies in a node that no call has entered yet.
void considerForLatency(layout::Node &New);
/// A timed call of a followed node has ended, and its start has been cleared.
void noteLatency(layout::Node &Left, uint64_t Began, uint64_t Now);
/// For the watcher, after each round of looks.
void watchLatencies();

} // namespace tally::rt

#endif
