// See rt/calls/observers.h.

#include "rt/calls/observers.h"

#include "rt/events/spans.h"
#include "rt/latency/latency.h"
#include "rt/metrics/metrics.h"
#include "rt/process/entry_values.h"

namespace tally::rt {

using namespace layout;

uint8_t Observers;

bool observeHandOver(Thread &Me, Node &NewOwner, uint64_t Now) {
  bool HasLostCore = (Observers & ObserverOfMetrics) != 0 && measureHandOver(Me, NewOwner, Now);
  if ((Observers & ObserverOfTrace) != 0)
    traceHandOver();
  return HasLostCore;
}

void observeEntry(Thread &Me, Node &Callee, uint64_t Now) {
  if ((Observers & ObserverOfMetrics) != 0)
    sampleEntry(Me, Callee, Now);
  if ((Observers & ObserverOfTrace) != 0)
    traceEntry(Me, Callee, Now);
}

void observeReturn(Thread &, Node &Left, Node &Caller, uint64_t Now) {
  if ((Observers & ObserverOfTrace) != 0)
    traceReturn(Left, Caller, Now);
}

void observeDuration(Node &Left, uint64_t Began, uint64_t Now) { noteLatency(Left, Began, Now); }

} // namespace tally::rt
