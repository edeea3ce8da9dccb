// See observers.h.

#include "rt/observers.h"

namespace tally::rt {

using namespace layout;

uint8_t Observers;

void observeHandOver(Thread &, Node &, uint64_t) {}

void observeEntry(Thread &, Node &, uint64_t) {}

void observeReturn(Thread &, Node &, Node &, uint64_t) {}

} // namespace tally::rt
