// The newest events of all threads, as the process itself prints them.

#ifndef TALLY_RT_PRINT_LAST_EVENTS_H
#define TALLY_RT_PRINT_LAST_EVENTS_H

#include "rt/format/list_walk.h"
#include "rt/print/transcript.h"

namespace tally::rt {

/// Adds nothing if nothing was logged. Calls libc, but is safe in a signal handler.
void addLastEvents(Transcript &Out, uint64_t Most);

/// Newest first, and only as far as the list is sound.
template <typename Action> void forEachThread(const Image &Records, const Action &Act) {
  ListWalk(Records).forEach(Records.header().NewestThread, Act);
}

} // namespace tally::rt

#endif
