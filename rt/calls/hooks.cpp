// What probes call when their common case does not hold. hooks_*.S save the registers.
//
// The caller counts each call in its site's slot and makes that slot the thread's position. The
// callee only checks that the slot expects it. So a hook is needed for a site's first call, for a
// timed call, for an entry that no site asked for, and for a target that is not in the cache.

#include "rt/calls/callbacks.h"
#include "rt/calls/functions.h"
#include "rt/calls/hook_offsets.h"
#include "rt/calls/quick_timers.h"
#include "rt/calls/regions/regions.h"
#include "rt/calls/targets.h"
#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/calls/tree.h"
#include "rt/calls/watcher.h"
#include "rt/format/probes.h"
#include "rt/store/mapping.h"

#include <utility>

namespace tally::rt {
namespace {

using namespace layout;

// hooks_*.S read these.
static_assert(offsetof(Node, Self) - offsetof(Node, Callbacks) == TALLY_CALLBACKS_BELOW_SELF);
static_assert(offsetof(Edge, Siblings) == TALLY_EDGE_SIBLINGS);
static_assert(offsetof(Edge, Hash) == TALLY_EDGE_HASH && offsetof(Edge, Via) == TALLY_EDGE_VIA);
static_assert(offsetof(Edge, ToCallbackCache) == TALLY_EDGE_TO_CACHE);
static_assert(offsetof(Edge, Via) + offsetof(Slot, Key) == TALLY_EDGE_KEY);

/// What a function's probes go on with.
struct Frame {
  uintptr_t Return; // the position that it was entered from, with ReturnTags
  Slot *Self;
};

Slot SharedSpare[1 + MaxSharedSpareSlots];

Slot *loseCall(Thread *Me) {
  if (Me)
    raiseFlag(CallsWereLost);
  return Position = &Nowhere;
}

Frame loseEntry(Thread *Me, Slot *From, const Descriptor &Described) {
  loseCall(Me);
  Slot *Spare = Described.Spare != 0
                    ? reinterpret_cast<Slot *>(addressIn(Described, Described.Spare))
                    : SharedSpare;
  // Only a real position is put back. That turns tail calls into ordinary ones, which take stack.
  return {reinterpret_cast<uintptr_t>(From) | (From->Callee ? uintptr_t{ReturnRestores} : 0),
          Spare};
}

/// A callee counts as native until it enters, which only a probed one does.
Node *connectSite(Thread &Me, Slot &Via) {
  reviveWatcher();
  Site &Call = *siteOf(Via);
  Function *Fn = load(Call.Callee);
  Fn = Fn ? Fn : nativeFunction(Me, *Call.CalleeSymbol, callerOf(Via).Fn);
  Node *Callee = Fn ? findCallee(Me, callerOf(Via), *Fn, &Call) : nullptr;
  if (Callee)
    connect(Via, *Callee);
  return Callee;
}

/// Times the call that Via has just counted, or else lets its later calls pass without a hook.
bool startCall(Thread &Me, Slot &Via, Node &Caller, Node &Callee) {
  const Site *Call = siteOf(Via);
  // Nobody would notice the return of an untimed function's tail call.
  bool MustBeTimed = (Callee.Latencies & NodeStaysTimed) != 0;
  if (Call && (Call->Flags & SiteIsTail) != 0 &&
      (!isTimed(Caller) || MustBeTimed || isInUnwatchedFunction(Caller))) {
    if (!MustBeTimed)
      Callee.Timer = TimerState::Hot;
    else if (!keepTimed(Caller))
      return false;
  }
  bool EndsTurn = isTransfer(Call) && isTimed(Caller);
  Node &Outside = isTransfer(Call) ? resumerOf(Caller) : Caller;
  if (EndsTurn && Caller.OuterStart != 0 && &Outside != &Caller)
    returnTo(Me, Outside);
  Me.LastSeen = &recordedNodeOf(Callee);
  if (__builtin_expect(staysTimed(Callee), true)) {
    beginCall(Me, Outside, Callee);
    return true;
  }
  if (isOutermostCall(Outside, Callee))
    Callee.OuterStart = 0;
  Callee.InnerStart = 0;
  if (Callee.Fn->Does == Role::None && load(Callee.Fn->AwaitsSymbol) == 0 &&
      Callee.Timer != TimerState::SwitchedOff && !EndsTurn && Via.Counter < 0)
    addLocally(Via.Counter, UntimedBias);
  return false;
}

/// Whether the entry of a function is the arrival of the call that Via has just counted.
bool isArrival(Thread &Me, Slot &Via, const Function &Fn, const Descriptor &Described) {
  const Site *Call = Via.Callee ? siteOf(Via) : nullptr;
  if (!Call)
    return false;
  bool IsLocal = (Fn.Flags & FunctionIsLocal) != 0;
  if (Via.Index != EdgeIndex)
    return (!IsLocal || (Call->Flags & SiteCallsLocal) != 0) &&
           answersTo(Described, viewOf(Call->CalleeSymbol));
  if (edgeOf(Via).Target == addressIn(Described, Described.Entry))
    return true;
  // A program that is not position-independent takes its PLT entry as a function's address.
  Function &Target = *nodeAt(Via.Callee).Fn;
  if (!isNative(Target) || IsLocal)
    return false;
  nameNativeFunction(Me, Target);
  return Target.Symbol && answersTo(Described, viewOf(Target.Symbol));
}

/// Moves the call that Counted has just counted from the callee that was guessed to Fn.
Slot *arrive(Thread &Me, Slot &Counted, Function &Fn) {
  Node &Guess = nodeAt(Counted.Callee);
  Slot *Via = &Counted;
  if (Counted.Index == EdgeIndex) {
    Edge *Corrected = correctTarget(Me, edgeOf(Counted), Fn);
    Via = Corrected ? &Corrected->Via : nullptr;
  } else {
    store(siteOf(Counted)->Callee, &Fn);
  }
  Node *Callee = Via ? findCallee(Me, callerOf(*Via), Fn, siteOf(*Via)) : nullptr;
  if (!Callee)
    return nullptr;
  Node &Caller = callerOf(*Via);
  Guess.OuterStart = Guess.InnerStart = 0;
  if (isNative(*Guess.Fn) && Guess.OpenedBy == Opener::OwnCall)
    Guess.OpenedBy = Opener::WrongGuess;
  connect(*Via, *Callee);
  if (Via->Counter >= 0)
    addLocally(Via->Counter, -UntimedBias);
  InHook Guard(Me);
  Position = Via;
  if (!startCall(Me, *Via, Caller, *Callee) && Me.Owner == &Guess)
    handOver(Me, ownerFor(Caller));
  return Via;
}

/// An entry from a throw or a longjmp means that it has landed in code without probes, which is
/// above the nearest callback.
Node &findCatcher(Node &Thrower) {
  Node *Catcher = Thrower.Parent;
  while (hasProbes(Catcher->Fn))
    Catcher = Catcher->Parent;
  return *Catcher;
}

/// Native code may throw without a sign. But a callback that is entered no deeper in the stack than
/// one on the path shows that the latter is gone. Returns the caller of that one, if any.
Node *findCallerOfAbandoned(Node &Last, uintptr_t Stack) {
  // Any further off may be another stack: a fiber's, or a signal handler's.
  constexpr uintptr_t SameStack = 2048;
  if (!Last.Fn || !isNative(*Last.Fn))
    return nullptr;
  for (Node *Head = Last.Head; Head->Parent && !isShared(*Head); Head = Head->Parent->Head) {
    Node &Above = *Head->Parent;
    bool IsCalledBack = !Above.Fn || isNative(*Above.Fn);
    Edge *Entry = IsCalledBack ? findCallback(Above, Head->Fn->Hash) : nullptr;
    if (Entry && Stack - Entry->StackAtEntry < SameStack)
      return &Above;
  }
  return nullptr;
}

/// Putting the position back takes a frame for each round of a loop of tail calls that passes
/// through native code. Recursion looks the same, and does need it back.
bool entersFromTailCall(Slot &From, const Node &Caller, const Node &Callee) {
  if (isOutermostCall(Caller, Callee) || !Caller.Fn || !isNative(*Caller.Fn))
    return false;
  const Site *Call = siteOf(From);
  return Call && (Call->Flags & SiteIsTail) != 0;
}

/// Before is the stack at the same callback's last entry.
bool hasTakenMuchStack(Node &Callee, uintptr_t Stack, uintptr_t Before) {
  constexpr int32_t MostKilobytes = 32;
  // Any further off is another stack, as when a later thread has taken over the tree.
  constexpr uintptr_t SameStack = 256 << 10;
  if (Stack - Before + SameStack > 2 * SameStack)
    Callee.StackMark = 0;
  auto Here = static_cast<uint16_t>(Stack >> 10);
  auto Taken = static_cast<int16_t>(Callee.StackMark - Here);
  if (Callee.StackMark != 0 && Taken >= 0)
    return Taken > MostKilobytes;
  Callee.StackMark = Here;
  return false;
}

Frame enterByCallback(Thread &Me, Slot *From, Edge &Callback, uintptr_t Stack) {
  uintptr_t StackBefore = std::exchange(Callback.StackAtEntry, Stack);
  Node &Callee = nodeAt(Callback.Via.Callee);
  addLocally(Callback.Via.Counter, int64_t{-1});
  uintptr_t Tags = ReturnRestores;
  if (Callback.Via.Counter >= 0) {
    Position = &Callee.Self;
  } else {
    InHook Guard(Me);
    Position = &Callee.Self;
    if (startCall(Me, Callback.Via, *Callback.Caller, Callee))
      Tags |= ReturnIsTimed;
  }
  if (entersFromTailCall(*From, *Callback.Caller, Callee)) {
    keepOutOfShortcut(Callback);
    if (hasTakenMuchStack(Callee, Stack, StackBefore))
      Tags = 0;
  }
  return {reinterpret_cast<uintptr_t>(From) | Tags, &Callee.Self};
}

void goBackTo(Thread &Me, Slot *Via, Node &Caller) {
  InHook Guard(Me);
  Position = Via;
  // No timer has started below an unrecorded node.
  if (isInOverflow(&Caller))
    return;
  Me.LastSeen = &Caller;
  if (TheHeader->Mode != Timing::Off)
    returnTo(Me, Caller);
}

[[gnu::noinline]] Slot *call(Slot *Via) {
  Thread *Me = currentThread();
  if (!Me) {
    addLocally(Via->Counter, int64_t{1});
    return loseCall(Me);
  }
  if (Via->Index == 0)
    return loseCall(Me);
  if (usesRegions()) {
    Via = divertCall(*Me, *Via);
    if (!Via || Via->Counter >= 0)
      return Via ? Position = Via : loseCall(Me);
  }
  Node *Callee = Via->Callee ? nodeOf(Via->Callee) : connectSite(*Me, *Via);
  if (!Callee)
    return loseCall(Me);
  Function &Fn = *Callee->Fn;
  if (Fn.AwaitsSymbol != 0 && callsIn(Via->Counter) > 1)
    nameNativeFunction(*Me, Fn);
  {
    InHook Guard(*Me);
    Position = Via;
    startCall(*Me, *Via, callerOf(*Via), *Callee);
  }
  Callee->IsPlain = Callee->TimedCalls >= TrialCalls && Callee->Head == Callee &&
                    !isShared(*Callee) && Fn.Does == Role::None && Fn.AwaitsSymbol == 0 &&
                    !isObserved();
  if (Fn.Does != Role::None)
    prepareFor(*Me, Fn);
  return Via;
}

/// What a probe does before a call.
void count(Slot *Via) {
  addLocally(Via->Counter, int64_t{-1});
  Position = Via->Counter >= 0 || beginCallQuickly(Via) ? Via : call(Via);
}

/// In a recursion the caller and the callee share a node, so only IsReturn shows that a call ended.
[[gnu::noinline]] void resume(Slot *Self, bool IsReturn) {
  Thread *Me = currentThread();
  Node *Here = Me && Self->Callee ? nodeOf(Self) : nullptr;
  if (Here && usesRegions()) {
    Here = &settleRegions(*Me, *Here);
    IsReturn &= !isRegion(Me->Owner->Fn);
  }
  if (Here && (IsReturn || !isOwnerFor(*Here, *Me->Owner)))
    goBackTo(*Me, Self, *Here);
  else
    Position = Self;
}

[[gnu::always_inline]] inline Frame enter(const Descriptor *Described, uintptr_t Stack) {
  Thread *Me = currentThread();
  Slot *From = Position;
  if (!Me)
    return loseEntry(Me, From, *Described);
  Node *Caller = From->Callee ? nodeOf(From->Callee) : Me->Root;
  auto UnwindTo = [&](Node &Catcher) {
    Caller = &Catcher;
    From = &Catcher.Self;
    goBackTo(*Me, From, Catcher);
  };
  if (Caller->Fn && Caller->Fn->Does == Role::Unwinds)
    UnwindTo(findCatcher(*Caller));
  Edge *Callback = findCallback(*Caller, hashOf(*Described));
  if (!Callback) {
    Function *Fn = probedFunction(*Me, *Described);
    if (Fn && isArrival(*Me, *From, *Fn, *Described)) {
      Slot *Via = arrive(*Me, *From, *Fn);
      return Via ? Frame{reinterpret_cast<uintptr_t>(Via), Via->Callee}
                 : loseEntry(Me, From, *Described);
    }
    if (Node *Catcher = findCallerOfAbandoned(*Caller, Stack))
      UnwindTo(*Catcher);
    Callback = Fn ? addCallback(*Me, *Caller, *Fn) : nullptr;
  }
  return Callback ? enterByCallback(*Me, From, *Callback, Stack) : loseEntry(Me, From, *Described);
}

} // namespace

extern "C" {

/// A function was entered at a position that does not expect it.
Frame tallyEnter(const Descriptor *Described, uintptr_t Stack) {
  Frame Entered = enter(Described, Stack);
  // If the profile was lost meanwhile, its zeroes may have found their way into the result.
  return load(Canary.IsOwnProcess) ? Entered : loseEntry(nullptr, &Nowhere, *Described);
}

/// A timed callback returns.
void tallyLeave(uintptr_t Return) {
  auto *From = reinterpret_cast<Slot *>(Return & ~uintptr_t{ReturnRestores | ReturnIsTimed});
  Thread *Me = currentThread();
  if (!Me) {
    Position = From;
    return;
  }
  Node &Frame = From->Callee ? frameAt(*From) : *Me->Root;
  Node &Here = usesRegions() ? settleRegions(*Me, Frame) : Frame;
  // A signal may have come between a call and its arrival, which must still find the call's slot.
  goBackTo(*Me, &Here == &Frame || hasProbes(Frame.Fn) ? From : &Frame.Self, Here);
}

/// Via has counted a call and is negative. Takes and returns the position for the call.
Slot *tallyCall(Slot *Via) { return beginCallQuickly(Via) ? Via : call(Via); }

/// A call through a negative slot has returned, and the position is the caller's again.
void tallyReturn() {
  if (Slot *Self = Position; !returnQuickly(Self))
    resume(Self, true);
}

/// The thread is in Self's node, but may have come there without a return.
void tallyResume(Slot *Self) {
  if (!returnQuickly(Self))
    resume(Self, false);
}

/// The site's cache does not hold the target. Site is null if the profile has just been lost.
Slot *tallyFind(Slot *Site, uintptr_t Target) {
  Thread *Me = currentThread();
  if (!Me || !Site || Site->Index == 0)
    return loseCall(Me);
  Edge *Found = findTarget(*Me, *Site, Target);
  return Found ? &Found->Via : loseCall(Me);
}

/// Does the work of a rare probe, and of the one that was left out before it. Only a site with
/// targets passes one.
void tallyRare(Slot *Via, uintptr_t Target) {
  tallyResume(Via - Via->Index);
  if (const Site *Call = siteOf(*Via); Call && hasTargets(kindOf(Call->Flags)))
    Via = tallyFind(Via, Target);
  count(Via);
}

/// The call through the negative slot below Via has returned, and Via's follows at once.
void tallyNext(Slot *Via) {
  Position = Via - Via->Index;
  tallyReturn();
  count(Via);
}

} // extern "C"

} // namespace tally::rt
