// Regions that outlast the function that began them, or end in a deeper one. See regions.h.

#include "rt/calls/regions/stack.h"
#include "rt/calls/targets.h"
#include "rt/calls/tree.h"

#include <algorithm>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;

/// Whether Region is on the path to Here. Where shared nodes do not tell, it is taken to be.
bool isInside(const Node &Here, const Node &Region) {
  if (isShared(Region))
    return true;
  for (const Node *Head = Here.Head; Head != Region.Head; Head = Head->Parent->Head) {
    if (!Head->Parent)
      return false;
    // The only regions that a folded node hides are those in a cycle.
    bool MayHide = Head->Shared == Sharing::Cut || (isShared(*Head) && Region.Fn->Cycle != 0);
    if (MayHide && Head->Parent->Id < Region.Id)
      return true;
  }
  return true;
}

void armSlot(Slot &Via) {
  if (Via.Counter > 0)
    addLocally(Via.Counter, -UntimedBias);
}

/// Frame is running, so any other diverted frame at its depth or below it has returned. Heads are
/// numbered as they are made, so a deeper one has a higher id.
void dropDiversionsBelow(Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  uint32_t Level = proxyOf(Frame).Head->Id;
  for (uint32_t I = Stack.DiversionCount; I-- > 0;)
    if (auto [Other, Proxy] = Stack.Diversions[I]; Other != &Frame && Proxy->Head->Id >= Level)
      divert(*Other, *Other);
}

/// The frames that belong in From now belong in To.
void redirect(Node &From, Node &To) {
  RegionStack &Stack = *OwnRegions;
  for (uint32_t I = Stack.DiversionCount; I-- > 0;)
    if (Stack.Diversions[I].Proxy == &From)
      divert(*Stack.Diversions[I].Frame, To);
}

/// A role keeps every call of a function in the hooks, so that its next return is seen at once.
void watchReturns(Node &Deepest, const Node &Here) {
  for (Node *Path = &Deepest; Path->Id > Here.Id; Path = Path->Parent) {
    Path->IsPlain = 0;
    if (!isRegion(Path->Fn) && Path->Fn->Does == Role::None)
      Path->Fn->Does = Role::LeavesRegion;
  }
}

/// The first time that an untimed function leaves a region open, its return goes unseen, and the
/// region below it goes on owning the time. The watcher has left that time alone.
void moveTimeSinceReturn(const OpenRegion &Entry, Node &Old, Node &New, uint64_t Now) {
  if (!isInUnwatchedFunction(Old) || Entry.Start == 0 || Entry.Start > Now ||
      Old.Owned <= load(Old.Settled))
    return;
  uint64_t Ticks = std::min(Old.Owned - load(Old.Settled), Now - Entry.Start);
  addLocally(Old.Settled, Ticks);
  addLocally(Old.Lent, Ticks);
  addLocally(New.Received, Ticks);
}

/// Goes on with an open region below Here. Its call and its start move along with it.
bool carry(Thread &Me, OpenRegion &Entry, Node &Old, Node &Here) {
  Slot *Via = slotInto(Me, Here, Entry.Key, *Old.Fn);
  if (!Via)
    return false;
  Node &New = nodeAt(Via->Callee);
  moveTimeSinceReturn(Entry, Old, New, Me.LastRead);
  watchReturns(*Entry.Outside, Here);
  // The call is counted in only one of the two nodes, and the reader must keep the time of both.
  Old.OpenedBy = New.OpenedBy = Opener::MovedRegion;
  // A region that outlives main has most likely lost its end, and is best shown where it began.
  if (Entry.Via && Here.Fn) {
    addLocally(Via->Counter, int64_t{-1});
    addLocally(Entry.Via->Counter, int64_t{1});
    Entry.Via = Via;
  }
  New.Timer = Old.Timer;
  if (isOutermostCall(Here, New))
    New.OuterStart = Entry.Start;
  if (isTimed(New)) {
    uint64_t Now = Me.Owner == &New ? Me.LastRead : handOver(Me, New);
    if (isObserved())
      observeEntry(Me, New, Now);
  }
  Entry.Outside = &Here;
  Entry.Path = &New;
  return true;
}

Node &carryRegionsUp(Thread &Me, Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  Node *Here = &proxyOf(Frame);
  OpenRegion *Last = Stack.Top;
  for (; Stack.Top->Path && !isInside(*Here, *Stack.Top->Path); --Stack.Top)
    if (Stack.Top->Token == 0)
      Stack.Top->Start = std::exchange(Stack.Top->Path->OuterStart, 0);
  InHook Guard(Me);
  if (hasTimers())
    returnTo(Me, *Here);
  for (OpenRegion *Left = Stack.Top + 1; Left <= Last; ++Left) {
    OpenRegion Entry = *Left;
    Node &Old = *std::exchange(Left->Path, nullptr);
    if (Entry.Token == 0 && carry(Me, Entry, Old, *Here)) {
      *++Stack.Top = Entry;
      Here = Entry.Path;
    } else {
      noteFault(Me, Old.Fn->Symbol, &RegionFaults::MissingEnds);
    }
  }
  divert(Frame, *Here);
  Position = &Frame.Self;
  Me.LastSeen = Here;
  return proxyOf(Frame);
}

/// Gives each open call from Region down to Here a twin below Outside, and returns the last twin.
Node *moveCallsOut(Thread &Me, Node &Here, Node &Region, Node &Outside) {
  Node *Calls[MaxDiversions / 2];
  size_t Count = 0;
  for (Node *Path = &Here; Path != &Region; Path = Path->Parent) {
    if (Count == std::size(Calls) || Path->Id <= Region.Id || isShared(*Path))
      return nullptr;
    Calls[Count++] = Path;
  }
  Node *Twin = &Outside;
  while (Count-- > 0) {
    Node &Call = *Calls[Count];
    Twin = findCallee(Me, *Twin, *Call.Fn);
    if (!Twin)
      return nullptr;
    Twin->OpenedBy = Opener::MovedRegion;
    // The open call has no timer to end, so its twin's would run on for good.
    if (!isTimed(Call) && isTimed(*Twin))
      Twin->Timer = Call.Timer;
    redirect(Call, *Twin);
    if (Count != 0)
      divert(Call, *Twin);
  }
  return Twin;
}

} // namespace

void arm(Node &Path) {
  for (uint32_t I = 0; Path.Fn && I < Path.Fn->SiteCount; ++I) {
    Slot &Via = slotsOf(Path)[I + 1];
    if (hasTargets(kindOf(sitesOf(*Path.Fn)[I].Flags)))
      forEachInTrie(load(Via.Targets), [](Edge &Target) { armSlot(Target.Via); });
    else
      armSlot(Via);
  }
}

void divert(Node &Frame, Node &Proxy) {
  RegionStack &Stack = *OwnRegions;
  uint32_t At = 0;
  while (At < Stack.DiversionCount && Stack.Diversions[At].Frame != &Frame)
    ++At;
  bool IsNew = At == Stack.DiversionCount;
  if (&Frame == &Proxy) {
    if (!IsNew)
      Stack.Diversions[At] = Stack.Diversions[--Stack.DiversionCount];
  } else {
    if (At == MaxDiversions)
      return;
    Stack.Diversions[At] = {&Frame, &Proxy};
    if (IsNew) {
      ++Stack.DiversionCount;
      arm(Frame);
    }
  }
  store(Frame.Self.Callee, &Proxy.Self);
}

Node &settleRegions(Thread &Me, Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  if (Stack.IsChanging)
    return proxyOf(Frame);
  // With nothing to change, a signal handler that comes now keeps its regions.
  if (Node *Innermost = Stack.Top->Path;
      Stack.DiversionCount == 0 && (!Innermost || isInside(proxyOf(Frame), *Innermost)))
    return proxyOf(Frame);
  Changing Guard;
  if (Stack.DiversionCount != 0 && !isShared(Frame))
    dropDiversionsBelow(Frame);
  Node &Here = proxyOf(Frame);
  return Stack.Top->Path && !isInside(Here, *Stack.Top->Path) ? carryRegionsUp(Me, Frame) : Here;
}

bool isInUnwatchedFunction(const Node &Path) {
  if (!isRegion(Path.Fn) || returnIsWatched(Path))
    return false;
  const Node *Host = Path.Parent;
  while (isRegion(Host->Fn))
    Host = Host->Parent;
  return Host->Fn && !isTimed(*Host);
}

bool awaitsCarrying(const Thread &Other, const Node &Owner, const Node &Here) {
  if (!isRegion(Owner.Fn) || returnIsWatched(Owner) || Owner.Head != &Owner ||
      Here.Id >= Owner.Id || isShared(Owner) || isShared(Here))
    return false;
  const RegionStack *Stack = load(Other.Regions);
  const OpenRegion *Top = Stack ? load(Stack->Top) : nullptr;
  return Top && load(Top->Path) == &Owner && load(Top->Token) == 0;
}

Slot *divertCall(Thread &Me, Slot &Via) {
  Node &Frame = callerOf(Via);
  Node &Here = settleRegions(Me, Frame);
  if (&Here == &Frame)
    return &Via;
  // It stays negative, as the probe after the call may look at it.
  addLocally(Via.Counter, Via.Counter == -1 ? 1 - UntimedBias : 1);
  Slot *Other = &slotsOf(Here)[Via.Index == EdgeIndex ? edgeOf(Via).SiteIndex : Via.Index];
  if (Via.Index == EdgeIndex) {
    Edge *Target = findTarget(Me, *Other, edgeOf(Via).Target);
    Other = Target ? &Target->Via : nullptr;
  }
  if (Other)
    addLocally(Other->Counter, int64_t{-1});
  return Other;
}

Node &endInnermost(Thread &Me, Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  Changing Guard;
  Node &Region = *Stack.Top->Path;
  Node &Outside = *Stack.Top->Outside;
  Node &Here = proxyOf(Frame);
  pop(Stack);
  InHook Busy(Me);
  Node *Next = &Here == &Region ? &Outside : nullptr;
  // The end of a recursive entry leaves the region on the path.
  if (Region.Head != Outside.Head && !isShared(Region)) {
    redirect(Region, Outside);
    if (!Next) {
      divert(Region, Outside);
      Next = moveCallsOut(Me, Here, Region, Outside);
    }
  }
  if (!Next) {
    if (hasTimers())
      endCall(Region, isOutermostCall(Outside, Region) ? Region.OuterStart : Region.InnerStart,
              readClock());
    return Frame;
  }
  Position = &Next->Self;
  Me.LastSeen = Next;
  if (hasTimers()) {
    returnTo(Me, Outside);
    if (Node &Owner = ownerFor(*Next); &Owner != Me.Owner)
      handOver(Me, Owner);
  }
  return *Next;
}

} // namespace tally::rt
