// Exact timers, and the rule by which they give way to the watcher's ticks.
//
// Each clock read ends one node's ownership of the thread's time and begins another's. Nothing
// here needs a call to return: going back to a caller closes whatever is open below it.

#ifndef TALLY_RT_CALLS_TIMERS_H
#define TALLY_RT_CALLS_TIMERS_H

#include "rt/calls/clock.h"
#include "rt/calls/observers.h"
#include "rt/format/layout.h"
#include "rt/os/system.h"
#include "rt/store/overflow.h"

namespace tally::rt {

/// A function stops being timed once this many calls in a row have been short on average.
constexpr uint32_t WindowCalls = 256;
constexpr uint64_t ShortCallNs = 10'000;
/// A new path to such a function is still timed at first: there it may be slow.
constexpr uint32_t TrialCalls = 4;

/// WindowCalls short calls, in ticks; 0 if every call is to be timed.
extern uint64_t ShortWindowTicks;

/// Measures what probes and timers cost on this machine, for the header. Signals must be blocked.
void calibrateProbes();

/// Keeps the watcher from looking at a thread whose position and owner are changing.
class InHook {
public:
  explicit InHook(layout::Thread &Me) : Me(Me) {
    store(Me.InHook, 1);
    orderStores();
  }
  ~InHook() { store(Me.InHook, 0); }
  InHook(const InHook &) = delete;
  InHook &operator=(const InHook &) = delete;

private:
  layout::Thread &Me;
};

/// Gives the time from Before to Now to Owner. It fails if a signal handler has come between, and
/// has handed that time over itself.
inline bool tryHandOver(layout::Thread &Me, layout::Node &Owner, layout::Node &NewOwner,
                        uint64_t Before, uint64_t Now) {
  if (__builtin_expect(!replaceLocally(Me.LastRead, Before, Now), false))
    return false;
  addLocally(Owner.Owned, Now - Before);
  store(Me.Owner, &NewOwner);
  return true;
}

/// Takes back from Owner as much of the Ticks up to Now as the process was paused for.
[[gnu::cold]] void leaveOutPauses(layout::Thread &Me, layout::Node &Owner, uint64_t Ticks,
                                  uint64_t Now);

/// Reading a CPU clock makes the kernel notice that the thread's turn is over. The wait for a core
/// since Now so goes to Owner, which has used that turn up. Returns the time to go on with.
[[gnu::cold]] uint64_t handOverWait(layout::Thread &Me, layout::Node &Owner, layout::Node &NewOwner,
                                    uint64_t Now);

/// Gives the time since the last clock read to its owner, and returns the time now.
inline uint64_t handOver(layout::Thread &Me, layout::Node &NewOwner) {
  for (;;) {
    uint64_t Before = load(Me.LastRead);
    layout::Node &Owner = *load(Me.Owner);
    uint64_t Now = readClock();
    if (__builtin_expect(Now < Before, false))
      Now = clockSteppedBack(Before, Now);
    if (!tryHandOver(Me, Owner, NewOwner, Before, Now))
      continue;
    if (isObserved()) {
      leaveOutPauses(Me, Owner, Now - Before, Now);
      if (observeHandOver(Me, NewOwner, Now))
        Now = handOverWait(Me, Owner, NewOwner, Now);
    }
    return Now;
  }
}

/// Makes the node's timer say whether the function's timing is switched off.
[[gnu::cold]] void followSwitch(layout::Node &Callee);

/// For the caller of a tail call that must stay timed, since only its own return ends that call.
/// Returns whether the present call of Caller is timed.
[[gnu::cold]] bool keepTimed(layout::Node &Caller);

/// Whether the call that Callee is about to get is to be timed.
inline bool staysTimed(layout::Node &Callee) {
  if (__builtin_expect(Callee.Fn->IsSwitchedOff || Callee.Timer == layout::TimerState::SwitchedOff,
                       false))
    followSwitch(Callee);
  if (!isTimed(Callee))
    return false;
  // This is decided as a call begins, not as it returns, since a loop of tail calls never returns.
  uint64_t Calls = Callee.TimedCalls;
  bool IsHot = false;
  if (Calls < WindowCalls) {
    IsHot = Calls >= TrialCalls && load(Callee.Fn->IsHot) != 0;
  } else if (Calls % WindowCalls == 0) {
    IsHot = Callee.WindowTicks < ShortWindowTicks;
    Callee.WindowTicks = 0;
  }
  IsHot = IsHot && (Callee.Latencies & layout::NodeStaysTimed) == 0;
  if (IsHot)
    Callee.Timer = layout::TimerState::Hot;
  return !IsHot;
}

inline bool isOutermostCall(const layout::Node &Caller, const layout::Node &Callee) {
  return Callee.Parent == &Caller && Callee.Head == &Callee && !isShared(Callee);
}

/// Of recursive calls, the outermost are the longest and the innermost the shortest, so two
/// starts in each node do the work of a stack.
inline void beginCall(layout::Thread &Me, layout::Node &Caller, layout::Node &Callee) {
  ++Callee.TimedCalls;
  bool IsOutermost = isOutermostCall(Caller, Callee);
  Callee.Self.OfNode.UnendedCalls += IsOutermost ? 0 : 1;
  uint64_t Now = handOver(Me, Callee);
  (IsOutermost ? Callee.OuterStart : Callee.InnerStart) = Now;
  if (isObserved())
    observeEntry(Me, Callee, Now);
}

/// The node that owns the time that is spent in Path: the nearest timed one.
inline layout::Node &ownerFor(layout::Node &Path) {
  layout::Node *Owner = &Path;
  while (!isTimed(*Owner) && Owner->OuterStart == 0 && (!isShared(*Owner) || isInOverflow(Owner)))
    Owner = Owner->Parent;
  return *Owner;
}

/// Whether ownerFor() gives Owner. A program that leaves its calls by longjmp asks this all the
/// time, and the way up may be long. LastOwner is only compared, so a timer that shares its word
/// can do no harm. If the node is timed again, the address keeps it so for one more window.
inline bool isOwnerFor(layout::Node &Path, layout::Node &Owner) {
  if (!isTimed(Path) && Path.LastOwner == &Owner)
    return true;
  layout::Node &Found = ownerFor(Path);
  if (&Found != &Path)
    Path.LastOwner = &Found;
  return &Found == &Owner;
}

/// Pools the first calls of all paths and threads, so that each need not find out for itself.
void poolDuration(layout::Function &Fn, uint64_t Ticks);

/// The call's start has been cleared.
inline void noteDuration(layout::Node &Callee, uint64_t Began, uint64_t Now) {
  uint64_t Ticks = Now - Began;
  Callee.Shortest = Ticks < Callee.Shortest ? Ticks : Callee.Shortest;
  Callee.Longest = Ticks > Callee.Longest ? Ticks : Callee.Longest;
  Callee.WindowTicks += Ticks;
  if (__builtin_expect((Callee.Latencies & layout::NodeIsFollowed) != 0, false))
    observeDuration(Callee, Began, Now);
}

inline void endCall(layout::Node &Callee, uint64_t &Start, uint64_t Now) {
  uint64_t Began = Start;
  Start = 0;
  if (Began == 0 || Began > Now)
    return;
  noteDuration(Callee, Began, Now);
  if (Callee.TimedCalls <= WindowCalls)
    poolDuration(*Callee.Fn, Now - Began);
}

/// Ends the calls from Deepest up that are not on the path to Caller.
void endCallsBelow(layout::Node &Deepest, layout::Node &Caller, uint64_t Now);

/// The thread is back in Caller, by a return or otherwise.
inline void returnTo(layout::Thread &Me, layout::Node &Caller) {
  layout::Node &Callee = *load(Me.Owner);
  uint64_t Now = handOver(Me, ownerFor(Caller));
  if (isObserved())
    observeReturn(Me, Callee, Caller, Now);
  endCall(Callee, Callee.InnerStart, Now);
  if (isOutermostCall(Caller, Callee))
    return endCall(Callee, Callee.OuterStart, Now);
  if (Callee.Head == Caller.Head || Callee.Head != &Callee)
    --Callee.Self.OfNode.UnendedCalls;
  if (Callee.Head != Caller.Head)
    endCallsBelow(Callee, Caller, Now);
}

} // namespace tally::rt

#endif
