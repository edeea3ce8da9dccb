// The arithmetic of pauses, for the timers, the watcher and the reader.

#ifndef TALLY_RT_FORMAT_PAUSES_H
#define TALLY_RT_FORMAT_PAUSES_H

#include "rt/format/layout.h"

namespace tally::layout {

/// How many of the Ticks from a thread's last clock read to Now the process was paused for.
constexpr uint64_t pausedTicksIn(uint64_t Ticks, uint64_t Pauses, uint64_t PausedSeen,
                                 uint64_t Now) {
  uint64_t Paused = pausedTicksAt(Pauses, Now);
  return Paused <= PausedSeen ? 0 : Paused - PausedSeen < Ticks ? Paused - PausedSeen : Ticks;
}

} // namespace tally::layout

#endif
