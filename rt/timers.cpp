// See timers.h.

#include "rt/timers.h"

namespace tally::rt {

uint64_t ShortWindowTicks;

void poolDuration(layout::Function &Fn, uint64_t Ticks) {
  if (ShortWindowTicks == 0 || load(Fn.IsHot) != 0)
    return;
  // Threads may overwrite one another's sums, which only delays the verdict.
  uint64_t Sum = load(Fn.WindowTicks) + Ticks;
  uint32_t Calls = load(Fn.WindowCalls) + 1;
  bool IsFull = Calls >= WindowCalls;
  store(Fn.IsHot, IsFull && Sum < ShortWindowTicks);
  store(Fn.WindowTicks, IsFull ? 0 : Sum);
  store(Fn.WindowCalls, IsFull ? 0 : Calls);
}

void endCallsBelow(layout::Node &Deepest, layout::Node &Caller, uint64_t Now) {
  // A parent's Id is lower than its children's, so this climbs both paths to where they meet.
  layout::Node *Kept = &Caller;
  for (layout::Node *Left = &Deepest; Left->Parent && Left->Head != Kept->Head;) {
    if (Kept->Id > Left->Id) {
      Kept = Kept->Parent;
      continue;
    }
    endCall(*Left, Left->InnerStart, Now);
    endCall(*Left, Left->OuterStart, Now);
    Left = Left->Parent;
  }
}

} // namespace tally::rt
