// The functions that begin and end regions.
//
// Each leaves the position at a node with the same sites as the one that it found there, since a
// probed caller goes on to count into that node.

#include "rt/process.h"
#include "rt/regions/groups.h"
#include "rt/regions/names.h"
#include "rt/regions/stack.h"
#include "rt/tree.h"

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
  Slot *Way = Like.Symbol ? wayInto(Me, Outside, Key, Like) : nullptr;
  if (!Way) {
    raiseFlag(CallsWereLost);
    return nullptr;
  }
  // The region may outlast its function, whose callers must then notice though they are not timed.
  constexpr int MostWrappers = 8;
  Node *Above = Outside.Parent;
  for (int Step = 0; !IsScope && Way->Counter == 0 && Above && Step < MostWrappers; ++Step) {
    arm(*Above);
    Above = Above->Parent;
  }
  return Way;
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
  return &standInFor(Stack.Top->Token != 0 ? endInnermost(Me, Frame) : mendInnermost(Me, Frame));
}

/// Whether nothing has happened that the last hook did not deal with.
[[gnu::always_inline]] inline bool isSettled(const RegionStack &Stack, const Node &Frame) {
  const Node *Innermost = Stack.Top->Path;
  return Stack.DiversionCount == 0 && (!Innermost || Innermost->Id <= Frame.Id);
}

[[gnu::always_inline]] inline uint64_t begin(const Request &Wanted, bool IsScope) {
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
  Slot *Way = __builtin_expect(Known != nullptr, true) ? &Known->Way
                                                       : addWay(Me, *Outside, Key, Wanted, IsScope);
  if (!Way)
    return 0;

  Node &Region = *nodeOf(Way->Callee);
  addLocally(Way->Counter, int64_t{-1});
  if (__builtin_expect(Region.Fn->IsSwitchedOff || Region.IsHot, false) && hasTimers())
    followSwitch(Region);
  OpenRegion &Entry = Stack.Top[1];
  store(Stack.Top, &Entry);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint64_t Token = IsScope ? ++Stack.LastToken : 0;
  Entry.Outside = Outside;
  Entry.Way = Way;
  Entry.NameHash = NameHash;
  Entry.Key = Key;
  Entry.Token = Token;
  InHook Guard(Me);
  Position = &Region.Self;
  Me.LastSeen = &Region;
  store(Entry.Path, &Region);
  if (__builtin_expect(!Region.IsHot, true))
    beginCall(Me, *Outside, Region);
  return Token;
}

/// The commonest end: that of the innermost region, in the frame that began it.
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
  Node &Here = standInFor(Frame);
  if (isRegion(Here.Fn) && &Here != OwnRegions->Top->Path && Here.Head == &Here && !Here.IsCut) {
    InHook Guard(Me);
    Position = &Here.Parent->Self;
    if (hasTimers())
      returnTo(Me, *Here.Parent);
  }
}

} // namespace

extern "C" {

[[gnu::visibility("default")]] void tally_begin_(const char *Name, const char *Groups,
                                                 tally_place_ *Place) {
  begin({Name, Groups, Place}, /*IsScope=*/false);
}

[[gnu::visibility("default")]] uint64_t tally_begin_scope_(const char *Name, const char *Groups,
                                                           tally_place_ *Place) {
  return begin({Name, Groups, Place}, /*IsScope=*/true);
}

[[gnu::visibility("default")]] void tally_end_(const char *Name, tally_place_ *Place) {
  Node *Frame = findFrame();
  if (!Frame)
    return;
  uint64_t NameHash = hashOfName(Name, Place);
  const OpenRegion &Top = *OwnRegions->Top;
  if (Top.NameHash != NameHash || Top.Token != 0 || !endInPlace(*Frame))
    endByName(*Frame, Name, NameHash);
}

[[gnu::visibility("default")]] void tally_end_scope_(const uint64_t *Token) {
  Node *Frame = *Token != 0 ? findFrame() : nullptr;
  if (Frame && (OwnRegions->Top->Token != *Token || !endInPlace(*Frame)))
    endByToken(*Frame, *Token);
}

} // extern "C"

} // namespace tally::rt
