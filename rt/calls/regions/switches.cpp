// What the timers do about pauses and groups that are switched off. See timers.h.

#include "rt/calls/timers.h"
#include "rt/format/pauses.h"
#include "rt/store/mapping.h"
#include "rt/store/overflow.h"

namespace tally::rt {

using namespace layout;

void leaveOutPauses(Thread &Me, Node &Owner, uint64_t Ticks, uint64_t Now) {
  uint64_t Paused = pausedTicksIn(Ticks, load(TheHeader->Pauses), Me.PausedSeen, Now);
  addLocally(Me.PausedSeen, Paused);
  addLocally(Owner.Owned, 0 - Paused);
}

void followSwitch(Node &Callee) {
  if (isInOverflow(&Callee))
    return;
  if (load(Callee.Fn->IsSwitchedOff) == 0) {
    Callee.Timer = TimerState::On;
  } else if (isTimed(Callee)) {
    Callee.Timer = TimerState::SwitchedOff;
    Callee.CallsWhileOff = 0;
  } else if (Callee.Timer == TimerState::SwitchedOff && ShortWindowTicks != 0 &&
             !isRegion(Callee.Fn) && ++Callee.CallsWhileOff == UINT8_MAX) {
    // Looking for the switch at each call would make a busy function dearer off than on.
    Callee.Timer = TimerState::Hot;
  }
}

} // namespace tally::rt
