// See observers.h.

#include "rt/observers.h"

#include "rt/events/spans.h"

namespace tally::rt {

using namespace layout;

uint8_t Observers;

void observeHandOver(Thread &, Node &, uint64_t) {
  if ((Observers & ObserverOfTrace) != 0)
    traceHandOver();
}

void observeEntry(Thread &Me, Node &Callee, uint64_t Now) {
  if ((Observers & ObserverOfTrace) != 0)
    traceEntry(Me, Callee, Now);
}

void observeReturn(Thread &, Node &Left, Node &Caller, uint64_t Now) {
  if ((Observers & ObserverOfTrace) != 0)
    traceReturn(Left, Caller, Now);
}

} // namespace tally::rt
