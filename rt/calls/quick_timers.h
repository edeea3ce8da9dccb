// The commonest timed call, from a timed node to its child, in half the instructions that the
// general case takes. Each function here returns false if the general case must do it after all.
//
// They rest on Node::IsPlain, which the general case sets for a head that is not cut, has no role,
// awaits no symbol and is past its first window, in a run without observers. A timed Parent that
// owns the time is the caller.

#ifndef TALLY_RT_CALLS_QUICK_TIMERS_H
#define TALLY_RT_CALLS_QUICK_TIMERS_H

#include "rt/calls/threads.h"
#include "rt/calls/timers.h"

namespace tally::rt {

/// Returns the time now, or 0.
[[gnu::always_inline]] inline uint64_t handOverQuickly(layout::Thread &Me, layout::Slot *Via,
                                                       layout::Node &From, layout::Node &To) {
  if (!UsesCycleCounter)
    return 0;
  InHook Guard(Me);
  Position = Via;
  Me.LastSeen = &To;
  uint64_t Before = load(Me.LastRead);
  uint64_t Now = readCycleCounter();
  return __builtin_expect(Now >= Before, true) && tryHandOver(Me, From, To, Before, Now) ? Now : 0;
}

[[gnu::always_inline]] inline bool beginCallQuickly(layout::Slot *Via) {
  layout::Thread *Me = ThisThread;
  layout::Node *Callee = layout::nodeOf(Via->Callee);
  if (!Me || !Canary.IsOwnProcess || !Callee || !Callee->IsPlain || !isTimed(*Callee) ||
      Callee->TimedCalls % WindowCalls == 0)
    return false;
  layout::Node &Caller = *Callee->Parent;
  if (Me->Owner != &Caller || !isTimed(Caller))
    return false;
  uint64_t Now = handOverQuickly(*Me, Via, Caller, *Callee);
  if (__builtin_expect(Now == 0, false))
    return false;
  ++Callee->TimedCalls;
  Callee->OuterStart = Now;
  return true;
}

[[gnu::always_inline]] inline bool returnQuickly(layout::Slot *Self) {
  layout::Thread *Me = ThisThread;
  if (!Me || !Canary.IsOwnProcess)
    return false;
  layout::Node &Callee = *Me->Owner;
  if (!Callee.IsPlain || &Callee.Parent->Self != Self || !isTimed(*Callee.Parent) ||
      Callee.InnerStart != 0 || Callee.OuterStart == 0)
    return false;
  uint64_t Now = handOverQuickly(*Me, Self, Callee, *Callee.Parent);
  if (__builtin_expect(Now == 0, false))
    return false;
  uint64_t Began = Callee.OuterStart;
  Callee.OuterStart = 0;
  if (Began != 0 && Began <= Now)
    noteDuration(Callee, Began, Now);
  return true;
}

} // namespace tally::rt

#endif
