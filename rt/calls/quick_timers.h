// The commonest timed call, from a node to its child, in half the instructions that the
// general case takes. Each function here returns false if the general case must do it after all.
//
// They rest on Node::IsPlain, which the general case sets for a head that is not cut, has no role
// and awaits no symbol, in a run without observers. A timed Parent that
// owns the time is the caller. One that is not timed, as above a function in TALLY_LATENCY, takes a
// few more checks.

#ifndef TALLY_RT_CALLS_QUICK_TIMERS_H
#define TALLY_RT_CALLS_QUICK_TIMERS_H

#include "rt/calls/regions/regions.h"
#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/calls/tree.h"

namespace tally::rt {

/// The thread is in Here from now on, whose time To owns. Returns the time now, or 0.
[[gnu::always_inline]] inline uint64_t handOverQuickly(layout::Thread &Me, layout::Slot *Via,
                                                       layout::Node &From, layout::Node &To,
                                                       layout::Node &Here) {
  if (!UsesCycleCounter)
    return 0;
  InHook Guard(Me);
  Position = Via;
  Me.LastSeen = &Here;
  uint64_t Before = load(Me.LastRead);
  uint64_t Now = readCycleCounter();
  return __builtin_expect(Now >= Before, true) && tryHandOver(Me, From, To, Before, Now) ? Now : 0;
}

/// Whether Via is a site of Caller's whose calls return to it.
[[gnu::always_inline]] inline bool isOrdinaryCallFrom(const layout::Node &Caller,
                                                      layout::Slot &Via) {
  const layout::Site *Call = siteOf(Via);
  return Call && &callerOf(Via) == &Caller && !usesRegions() &&
         (Call->Flags & (layout::SiteIsTail | layout::SiteTransfers)) == 0;
}

[[gnu::always_inline]] inline bool beginCallQuickly(layout::Slot *Via) {
  layout::Thread *Me = ThisThread;
  layout::Node *Callee = layout::nodeOf(Via->Callee);
  if (!Me || !Canary.IsOwnProcess || !Callee || !Callee->IsPlain || !isTimed(*Callee) ||
      Callee->TimedCalls % WindowCalls == 0 ||
      (Callee->TimedCalls < WindowCalls && load(Callee->Fn->IsHot) != 0))
    return false;
  layout::Node &Caller = *Callee->Parent;
  layout::Node &Owner = *Me->Owner;
  if (__builtin_expect(isTimed(Caller), true) ? &Owner != &Caller
                                              : !isOrdinaryCallFrom(Caller, *Via))
    return false;
  uint64_t Now = handOverQuickly(*Me, Via, Owner, *Callee, *Callee);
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
  if (!Callee.IsPlain || &Callee.Parent->Self != Self || Callee.InnerStart != 0 ||
      Callee.OuterStart == 0)
    return false;
  layout::Node &Caller = *Callee.Parent;
  if (__builtin_expect(!isTimed(Caller), false) && usesRegions())
    return false;
  uint64_t Now = handOverQuickly(*Me, Self, Callee, ownerFor(Caller), Caller);
  if (__builtin_expect(Now == 0, false))
    return false;
  endCall(Callee, Callee.OuterStart, Now);
  return true;
}

} // namespace tally::rt

#endif
