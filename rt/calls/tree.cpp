// See tree.h.

#include "rt/calls/tree.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

namespace tally::rt {
namespace {

using namespace layout;

auto isNodeOf(const Function &Fn) {
  return [&Fn](const Node &Path) { return Path.Fn == &Fn; };
}

auto isSharedNode(const Node &Anchor, const Function &Fn) {
  return [&Anchor, &Fn](const Node &Path) { return Path.Fn == &Fn && Path.Parent == &Anchor; };
}

uint64_t hashOfSharedNode(const Node &Anchor, const Function &Fn) {
  return hashPair(Anchor.Id, Fn.Hash);
}

void initialise(Node &Path, Thread &Tree, Function *Fn) {
  Path.Fn = Fn;
  Path.Head = &Path;
  Path.Tree = &Tree;
  Path.Shortest = UINT64_MAX;
  Path.Self.Callee = &Path.Self;
  for (uint32_t Index = 1; Fn && Index <= Fn->SiteCount; ++Index)
    slotsOf(Path)[Index].Index = Index;
}

/// It is in no list that a reader follows, and is never timed.
Node &plantUnrecorded(Node &Place, Node &Anchor, Function &Fn) {
  initialise(Place, *Anchor.Tree, &Fn);
  Place.Parent = &Anchor;
  Place.Shared = Sharing::Cut;
  Place.Timer = TimerState::Hot;
  Place.Id = UINT32_MAX;
  orderStores();
  return *addToTrie(Anchor.Tree->SharedNodes, hashOfSharedNode(Anchor, Fn),
                    isSharedNode(Anchor, Fn), &Place);
}

Node *makeNode(Thread &Me, const Placement &Where, Function &Fn) {
  auto *Place = static_cast<Node *>(allocateForProbes(Me, Part::Nodes, sizeOfNode(&Fn)));
  if (!Place)
    return nullptr;
  if (isInOverflow(Place))
    return &plantUnrecorded(*Place, recordedNodeOf(*Where.Parent), Fn);
  uint64_t SlotBytes = sizeOfNode(&Fn) - sizeof(Node);
  addLocally(bytesOf(Me, Part::Nodes), 0 - SlotBytes);
  addLocally(bytesOf(Me, Part::Slots), SlotBytes);
  Node &Path = plantNode(*Place, Where, Fn);
  // Often at first and then ever more seldom, for the sake of a process that will be killed.
  constexpr uint32_t EarlyNodes = 32;
  if (Path.Id < EarlyNodes || (Path.Id & (Path.Id - 1)) == 0)
    noteSignsOfLife(Me);
  return &Path;
}

Node *findSharedNode(const Node &Anchor, const Function &Fn) {
  return findInTrie(Anchor.Tree->SharedNodes, hashOfSharedNode(Anchor, Fn),
                    isSharedNode(Anchor, Fn));
}

Node *findCutNode(Thread &Me, Thread &Tree, Function &Fn) {
  Node *Found = findSharedNode(*Tree.Root, Fn);
  return Found ? Found : makeNode(Me, placeAtRoot(Tree), Fn);
}

/// The calls go uncounted, but their time stays with the last caller that the profile has.
Node *findUnrecorded(Thread &Me, Node &Caller, Function &Fn) {
  Node &Anchor = recordedNodeOf(Caller);
  if (Node *Old = findSharedNode(Anchor, Fn))
    return Old;
  return overflowIsHalfUsed() ? findCutNode(Me, *Caller.Tree, Fn)
                              : makeNode(Me, {&Anchor, nullptr, Sharing::Cut}, Fn);
}

} // namespace

Node *makeRoot(Thread &Me) {
  auto *Root = static_cast<Node *>(allocateForProbes(Me, Part::Nodes, sizeof(Node)));
  if (Root) {
    initialise(*Root, Me, nullptr);
    Me.Root = Me.NewestNode = Root;
  }
  return Root;
}

Node &plantNode(Node &Place, const Placement &Where, Function &Fn) {
  Node &Parent = *Where.Parent;
  Thread &Tree = *Parent.Tree;
  initialise(Place, Tree, &Fn);
  Place.Parent = &Parent;
  Place.Head = Where.Head ? Where.Head : &Place;
  Place.Shared = Where.Shared;
  Place.Timer = TheHeader->Mode == Timing::Off ? TimerState::Hot : TimerState::On;
  do {
    Place.Previous = load(Tree.NewestNode);
    // It is null only in a lost profile. A fault would change the register that holds it, and so
    // fail the exchange for ever.
    Place.Id = Place.Previous ? Place.Previous->Id + 1 : 0;
  } while (!replace(Tree.NewestNode, Place.Previous, &Place));
  onNewNode(Place);
  // The watcher may meet it through the position, which probes store without any ordering.
  orderStores();
  if (isShared(Place)) {
    if (Where.Shared == Sharing::Cut)
      noteCutPath();
    else
      raiseFlag(PathsWereFolded);
    return *addToTrie(Tree.SharedNodes, hashOfSharedNode(Parent, Fn), isSharedNode(Parent, Fn),
                      &Place);
  }
  // A recursion's nodes are all found through its head.
  Node *&Siblings = Where.Head ? Where.Head->Children : Parent.Children;
  return *addToTrie(Siblings, Fn.Hash, isNodeOf(Fn), &Place);
}

Node *findCallee(Thread &Me, Node &Caller, Function &Fn, const Site *From) {
  if (isTransfer(From))
    return findCallee(Me, resumerOf(Caller), Fn);
  Node &Head = *Caller.Head;
  if (Head.Fn == &Fn)
    return &Head;
  if (Node *Child = findInTrie(Caller.Children, Fn.Hash, isNodeOf(Fn)))
    return Child;
  Node *Member = findInTrie(Head.Children, Fn.Hash, isNodeOf(Fn));
  if (Member && Member->Head == &Head)
    return Member;
  if (isInOverflow(&Caller))
    return findUnrecorded(Me, Caller, Fn);
  Placement Where = placeCall(Caller, Fn, From && hasTargets(kindOf(From->Flags)));
  if (Node *Old = Where.Shared != Sharing::None ? findSharedNode(*Where.Parent, Fn) : nullptr)
    return Old;
  if (mappingIsExhausted()) {
    Node *Cut = findSharedNode(*Caller.Tree->Root, Fn);
    return Cut && !isInOverflow(Cut) ? Cut : findUnrecorded(Me, Caller, Fn);
  }
  return hasRoomForNode(sizeOfNode(&Fn)) ? makeNode(Me, Where, Fn)
                                         : findCutNode(Me, *Caller.Tree, Fn);
}

void connect(Slot &Via, Node &Callee) {
  store(Via.Callee, &Callee.Self);
  store(Via.Key, keyOf(*Callee.Fn));
}

Node *findEdgeHolder(Thread &Me, Node &Caller) {
  if (!Caller.Fn || hasRoomForEdge() || mappingIsExhausted())
    return &Caller;
  noteCutPath();
  return findCutNode(Me, *Caller.Tree, *Caller.Fn);
}

Edge *makeEdge(Thread &Me, Node &Caller, uint32_t SiteIndex, Function &Fn) {
  Node *Callee =
      findCallee(Me, Caller, Fn, SiteIndex != 0 ? &sitesOf(*Caller.Fn)[SiteIndex - 1] : nullptr);
  auto *New =
      static_cast<Edge *>(Callee ? allocateForProbes(Me, Part::Edges, sizeof(Edge)) : nullptr);
  if (!New)
    return nullptr;
  New->Caller = &Caller;
  New->SiteIndex = SiteIndex;
  New->Via.Index = EdgeIndex;
  connect(New->Via, *Callee);
  if (!isInOverflow(New))
    pushOnList(Caller.Tree->NewestEdge, *New);
  return New;
}

} // namespace tally::rt
