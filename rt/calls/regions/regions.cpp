// The functions that begin and end regions.
//
// Each leaves the position at a node with the same sites as the one that it found there, since a
// probed caller goes on to count into that node.

#include "rt/calls/callbacks.h"
#include "rt/calls/regions/groups.h"
#include "rt/calls/regions/names.h"
#include "rt/calls/regions/stack.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"

namespace tally::rt {
namespace {

using namespace layout;

struct Request {
  const char *Name;
  const char *Groups; // or null
  tally_place_ *Place;
};

[[gnu::noinline]] Node *findFrameSlowly() {
  Slot *At = Position;
  Thread *Me = currentThread();
  Position = At;
  if (!Me || (!OwnRegions && !openStack(*Me)) || OwnRegions->IsChanging)
    return nullptr;
  // A frame that got no memory holds spare slots, which lead nowhere.
  return At == &Nowhere ? Me->Root : At->Callee ? &frameAt(*At) : nullptr;
}

/// The node that the caller holds, or null if nothing can be recorded. Else ThisThread is set.
[[gnu::always_inline]] inline Node *findFrame() {
  Slot *At = Position;
  bool IsReady =
      ThisThread && Canary.IsOwnProcess && OwnRegions && !OwnRegions->IsChanging && At->Callee;
  return __builtin_expect(IsReady, true) ? &frameAt(*At) : findFrameSlowly();
}

[[gnu::noinline]] uint64_t makeKey(const Request &Wanted, uint64_t NameHash) {
  uint64_t Key =
      Wanted.Groups ? hashPair(NameHash, hashBytes(boundedName(Wanted.Groups))) | 1 : NameHash;
  if (Wanted.Place->IsLiteral)
    store(Wanted.Place->Key, Key);
  return Key;
}

/// Has them notice a region that outlasts its function, though they are not timed.
void armCallersOf(Node &Opener) {
  constexpr int MostWrappers = 8;
  Node *Above = Opener.Parent;
  for (int Step = 0; Above && Step < MostWrappers; ++Step, Above = Above->Parent)
    arm(*Above);
}

[[gnu::noinline]] Slot *addWay(Thread &Me, Node &Outside, uint64_t Key, const Request &Wanted,
                               bool IsScope) {
  Function Like;
  std::string_view Name = boundedName(Wanted.Name);
  std::string_view Kept = Wanted.Place->IsLiteral ? Name : affordableName(Name);
  bool HasGroups = Wanted.Groups && *Wanted.Groups != 0 && Kept.data() == Name.data();
  Like.Symbol = internText(Me, Kept);
  Like.Groups = HasGroups ? internText(Me, affordableName(boundedName(Wanted.Groups))) : nullptr;
  Like.File = internText(Me, viewOf(Wanted.Place->File));
  Like.Line = static_cast<uint32_t>(Wanted.Place->Line);
  Like.Library = libraryAt(Me, reinterpret_cast<uintptr_t>(Wanted.Place));
  Key = Kept.data() == Name.data() ? Key : hashOfName(Kept);
  Slot *Via = Like.Symbol ? slotInto(Me, Outside, Key, Like) : nullptr;
  if (!Via) {
    raiseFlag(CallsWereLost);
    return nullptr;
  }
  // Code without probes does not tell when it returns with the region open.
  if (!IsScope && Via->Counter == 0 && !hasProbes(Outside.Fn))
    armCallersOf(Outside);
  return Via;
}

Node &mendInnermost(Thread &Me, Node &Frame) {
  noteFault(Me, OwnRegions->Top->Path->Fn->Symbol, &RegionFaults::MissingEnds);
  return endInnermost(Me, Frame);
}

/// Returns the node below which a new region goes, or null.
[[gnu::noinline]] Node *makeRoomAbove(Thread &Me, Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  Node &Here = settleRegions(Me, Frame);
  if (Stack.Top != &Stack.Entries[MaxRegionDepth])
    return &Here;
  if (!Stack.Top->Path)
    return nullptr;
  // A scope this deep is a recursion, and the outer entries still cover its time.
  return &proxyOf(Stack.Top->Token != 0 ? endInnermost(Me, Frame) : mendInnermost(Me, Frame));
}

/// Whether nothing has happened that the last hook did not deal with.
[[gnu::always_inline]] inline bool isSettled(const RegionStack &Stack, const Node &Frame) {
  const Node *Innermost = Stack.Top->Path;
  return Stack.DiversionCount == 0 && (!Innermost || Innermost->Id <= Frame.Id);
}

/// Counts the entry and goes in. The caller starts the timer, and then clears Me.InHook.
[[gnu::always_inline]] inline uint64_t enter(Thread &Me, RegionStack &Stack, Node &Outside,
                                             Slot &Via, uint64_t NameHash, uint64_t Key,
                                             bool IsScope) {
  Node &Region = nodeAt(Via.Callee);
  addLocally(Via.Counter, int64_t{-1});
  OpenRegion &Entry = Stack.Top[1];
  store(Stack.Top, &Entry);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint64_t Token = IsScope ? ++Stack.LastToken : 0;
  Entry.Outside = &Outside;
  Entry.Via = &Via;
  Entry.NameHash = NameHash;
  Entry.Key = Key;
  Entry.Token = Token;
  store(Me.InHook, 1);
  orderStores();
  Position = &Region.Self;
  Me.LastSeen = &Region;
  store(Entry.Path, &Region);
  return Token;
}

[[gnu::noinline]] uint64_t startTimer(Node &Outside, Node &Region, uint64_t Token) {
  InHook Guard(*ThisThread);
  if (isTimed(Region))
    beginCall(*ThisThread, Outside, Region);
  return Token;
}

[[gnu::noinline]] uint64_t begin(const char *Name, const char *Groups, tally_place_ *Place,
                                 bool IsScope) {
  Request Wanted = {Name, Groups, Place};
  Node *Frame = findFrame();
  if (!Frame)
    return 0;
  Thread &Me = *ThisThread;
  RegionStack &Stack = *OwnRegions;
  bool IsReady = isSettled(Stack, *Frame) && Stack.Top != &Stack.Entries[MaxRegionDepth];
  Node *Outside = __builtin_expect(IsReady, true) ? Frame : makeRoomAbove(Me, *Frame);
  if (!Outside)
    return 0;
  uint64_t NameHash = hashOfName(Wanted.Name, Wanted.Place);
  uint64_t Key = load(Wanted.Place->Key);
  Key = __builtin_expect(Key != 0, true) ? Key : makeKey(Wanted, NameHash);
  Edge *Known = findCallback(*Outside, Key);
  Slot *Via = __builtin_expect(Known != nullptr, true) ? &Known->Via
                                                       : addWay(Me, *Outside, Key, Wanted, IsScope);
  if (!Via)
    return 0;

  Node &Region = nodeAt(Via->Callee);
  if (__builtin_expect(Region.Fn->IsSwitchedOff || !isTimed(Region), false) && hasTimers())
    followSwitch(Region);
  return startTimer(*Outside, Region, enter(Me, Stack, *Outside, *Via, NameHash, Key, IsScope));
}

/// The end of the innermost region, in the frame that began it.
[[gnu::always_inline]] inline bool endInPlace(Node &Frame) {
  RegionStack &Stack = *OwnRegions;
  if (__builtin_expect(Stack.Top->Path != &Frame || Stack.DiversionCount != 0, false))
    return false;
  Thread &Me = *ThisThread;
  Node &Outside = *Stack.Top->Outside;
  pop(Stack);
  InHook Guard(Me);
  Position = &Outside.Self;
  Me.LastSeen = &Outside;
  if (__builtin_expect(Me.Owner == &Frame, true) || (hasTimers() && Me.Owner != &ownerFor(Outside)))
    returnTo(Me, Outside);
  return true;
}

/// Ends the innermost region that Matches, and mends those inside it.
template <typename Test> bool endMatching(Thread &Me, Node &Frame, Test Matches) {
  settleRegions(Me, Frame);
  const OpenRegion *Found = OwnRegions->Top;
  while (Found->Path && !Matches(*Found))
    --Found;
  if (!Found->Path)
    return false;
  Node *Next = &Frame;
  while (OwnRegions->Top != Found)
    Next = &mendInnermost(Me, *Next);
  Position = &endInnermost(Me, *Next).Self;
  return true;
}

[[gnu::noinline]] void endByName(Node &Frame, const char *Name, uint64_t NameHash) {
  Thread &Me = *ThisThread;
  auto HasName = [&](const OpenRegion &Open) {
    return Open.NameHash == NameHash && Open.Token == 0;
  };
  if (!endMatching(Me, Frame, HasName))
    noteFault(Me, internText(Me, affordableName(boundedName(Name))), &RegionFaults::StrayEnds);
}

[[gnu::noinline]] void endByToken(Node &Frame, uint64_t Token) {
  Thread &Me = *ThisThread;
  // Tokens grow, so a search of a deep stack is mostly spared.
  uint64_t Newest = OwnRegions->Top->Token;
  if ((Newest == 0 || Newest >= Token) &&
      endMatching(Me, Frame, [&](const OpenRegion &Open) { return Open.Token == Token; }))
    return;
  // It was mended while its fiber was away, and the frame is still in it.
  Node &Here = proxyOf(Frame);
  if (isRegion(Here.Fn) && &Here != OwnRegions->Top->Path && Here.Head == &Here &&
      !isShared(Here)) {
    InHook Guard(Me);
    Position = &Here.Parent->Self;
    if (hasTimers())
      returnTo(Me, *Here.Parent);
  }
}

[[gnu::noinline]] void endNamed(const char *Name, tally_place_ *Place) {
  Node *Frame = findFrame();
  if (!Frame)
    return;
  uint64_t NameHash = hashOfName(Name, Place);
  const OpenRegion &Top = *OwnRegions->Top;
  if (Top.NameHash != NameHash || Top.Token != 0 || !endInPlace(*Frame))
    endByName(*Frame, Name, NameHash);
}

[[gnu::noinline]] void endScope(uint64_t Token) {
  Node *Frame = Token != 0 ? findFrame() : nullptr;
  if (Frame && (OwnRegions->Top->Token != Token || !endInPlace(*Frame)))
    endByToken(*Frame, Token);
}

// The quick case is for the commonest use: a literal name, seen on this path before, that is not
// recursive, with no region carried and no observer. It makes only tail calls, so few registers
// need saving.

[[gnu::always_inline]] inline bool mayBeQuick(const RegionStack *Stack) {
  return __builtin_expect(Stack && ThisThread && Canary.IsOwnProcess && UsesCycleCounter &&
                              Observers == 0 && (Stack->DiversionCount | Stack->IsChanging) == 0,
                          true);
}

/// Returns the time now, or 0 if the general case must do it.
[[gnu::always_inline]] inline uint64_t handOverOnce(Thread &Me, Node &NewOwner) {
  uint64_t Before = load(Me.LastRead);
  Node &Owner = *load(Me.Owner);
  uint64_t Now = readCycleCounter();
  return Now >= Before && tryHandOver(Me, Owner, NewOwner, Before, Now) ? Now : 0;
}

[[gnu::always_inline]] inline uint64_t beginQuickly(const char *Name, const char *Groups,
                                                    tally_place_ *Place, bool IsScope) {
  RegionStack *Stack = OwnRegions;
  Slot *At = Position;
  uint64_t Key = load(Place->Key);
  if (Key == 0 || !mayBeQuick(Stack) || At->Callee != At)
    return begin(Name, Groups, Place, IsScope);
  Node &Frame = nodeAt(At);
  Edge *Known = findCallback(Frame, Key);
  if (!Known || !isSettled(*Stack, Frame) || Stack->Top == &Stack->Entries[MaxRegionDepth])
    return begin(Name, Groups, Place, IsScope);
  Node &Region = nodeAt(Known->Via.Callee);
  if (!isTimed(Region) || Region.Fn->IsSwitchedOff || !isOutermostCall(Frame, Region))
    return begin(Name, Groups, Place, IsScope);

  Thread &Me = *ThisThread;
  uint64_t Token = enter(Me, *Stack, Frame, Known->Via, Place->NameHash, Key, IsScope);
  uint64_t Now = handOverOnce(Me, Region);
  if (__builtin_expect(Now == 0, false))
    return startTimer(Frame, Region, Token);
  ++Region.TimedCalls;
  Region.OuterStart = Now;
  store(Me.InHook, 0);
  return Token;
}

[[gnu::noinline]] void stopTimer(Node &Outside) {
  InHook Guard(*ThisThread);
  returnTo(*ThisThread, Outside);
}

/// Ends the innermost region, or does nothing and returns false.
[[gnu::always_inline]] inline bool endQuickly(RegionStack &Stack) {
  Thread &Me = *ThisThread;
  Node &Region = *Me.Owner;
  if (Stack.Top->Path != &Region || Position != &Region.Self)
    return false;
  Node &Outside = *Stack.Top->Outside;
  uint64_t Began = Region.OuterStart;
  if (Began == 0 || Region.InnerStart != 0 || !isOutermostCall(Outside, Region))
    return false;
  pop(Stack);
  store(Me.InHook, 1);
  orderStores();
  Position = &Outside.Self;
  Me.LastSeen = &Outside;
  uint64_t Now = handOverOnce(Me, ownerFor(Outside));
  if (__builtin_expect(Now == 0, false)) {
    stopTimer(Outside);
    return true;
  }
  Region.OuterStart = 0;
  if (Began <= Now)
    noteDuration(Region, Began, Now);
  store(Me.InHook, 0);
  return true;
}

} // namespace

extern "C" {

TALLY_API_ void tally_begin_(const char *Name, const char *Groups, tally_place_ *Place) {
  beginQuickly(Name, Groups, Place, /*IsScope=*/false);
}

TALLY_API_ uint64_t tally_begin_scope_(const char *Name, const char *Groups, tally_place_ *Place) {
  return beginQuickly(Name, Groups, Place, /*IsScope=*/true);
}

TALLY_API_ void tally_end_(const char *Name, tally_place_ *Place) {
  RegionStack *Stack = OwnRegions;
  // The hash of an open region is never 0, as that of a name that is no literal is.
  if (!Place || !mayBeQuick(Stack) || Stack->Top->NameHash != load(Place->NameHash) ||
      Stack->Top->Token != 0 || !endQuickly(*Stack))
    endNamed(Name, Place);
}

TALLY_API_ void tally_end_scope_(const uint64_t *Token) {
  RegionStack *Stack = OwnRegions;
  if (*Token == 0 || !mayBeQuick(Stack) || Stack->Top->Token != *Token || !endQuickly(*Stack))
    endScope(*Token);
}

/// A probed function is about to return, in another node than the one that it entered.
TALLY_API_ void __tally_return_in_region() {
  Node *Frame = findFrame();
  // A shared region is never carried, so it would arm them in vain at every return.
  if (Frame && Frame == OwnRegions->Top->Path && !isShared(*Frame) && !returnIsWatched(*Frame))
    armCallersOf(*OwnRegions->Top->Outside);
}

} // extern "C"

} // namespace tally::rt
