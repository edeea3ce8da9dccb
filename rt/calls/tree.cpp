// See tree.h.

#include <algorithm>

#include "rt/calls/tree.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

namespace tally::rt {
namespace {

using namespace layout;

auto isNodeOf(const Function &Fn) {
  return [&Fn](const Node &Path) { return Path.Fn == &Fn; };
}

uint64_t bytesTowardsLimit() {
  uint64_t Reserved = load(TheHeader->ReservedBytes);
  return Reserved - std::min(Reserved, load(BytesOutsideLimit));
}

/// Nodes stop short of the limit, to leave room for the edges of those that exist.
bool hasRoomForNode(const Function &Fn) {
  const Header &Profile = *TheHeader;
  if (bytesTowardsLimit() + sizeOfNode(&Fn) > Profile.MemoryLimit - Profile.MemoryLimit / 8)
    raiseFlag(PathsWereCut);
  return (load(Profile.Flags) & PathsWereCut) == 0;
}

bool hasRoomForEdge() {
  const Header &Profile = *TheHeader;
  return bytesTowardsLimit() <= Profile.MemoryLimit - (Profile.MemoryLimit / 16);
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

Node *makeNode(Thread &Me, Node &Parent, Node *Head, Function &Fn, bool IsCut) {
  auto *Place = static_cast<Node *>(allocateBytes(Me, Part::Nodes, sizeOfNode(&Fn)));
  if (!Place)
    return nullptr;
  uint64_t SlotBytes = sizeOfNode(&Fn) - sizeof(Node);
  addLocally(bytesOf(Me, Part::Nodes), 0 - SlotBytes);
  addLocally(bytesOf(Me, Part::Slots), SlotBytes);
  Node &Path = plantNode(*Place, Parent, Head, Fn, IsCut);
  // Often at first and then ever more seldom, for the sake of a process that will be killed.
  constexpr uint32_t EarlyNodes = 32;
  if (Path.Id < EarlyNodes || (Path.Id & (Path.Id - 1)) == 0)
    noteSignsOfLife(Me);
  return &Path;
}

Node *findCutNode(Thread &Me, Thread &Tree, Function &Fn) {
  Node *Found = findInTrie(Tree.CutNodes, Fn.Hash, isNodeOf(Fn));
  return Found ? Found : makeNode(Me, *Tree.Root, nullptr, Fn, true);
}

bool isOnPath(const Node &Last, const Function &Fn) {
  // The heads hold every function of the path once.
  for (const Node *Head = Last.Head; Head->Parent; Head = Head->Parent->Head)
    if (Head->Fn == &Fn)
      return true;
  return false;
}

} // namespace

Node *makeRoot(Thread &Me) {
  auto *Root = allocate<Node>(Me, Part::Nodes);
  if (Root) {
    initialise(*Root, Me, nullptr);
    Me.Root = Me.NewestNode = Root;
  }
  return Root;
}

Node &plantNode(Node &Place, Node &Parent, Node *Head, Function &Fn, bool IsCut) {
  Thread &Tree = *Parent.Tree;
  initialise(Place, Tree, &Fn);
  Place.Parent = &Parent;
  Place.Head = Head ? Head : &Place;
  Place.IsCut = IsCut;
  Place.Timer = TheHeader->Mode == Timing::Off ? TimerState::Hot : TimerState::On;
  do {
    Place.Previous = load(Tree.NewestNode);
    Place.Id = Place.Previous->Id + 1;
  } while (!replace(Tree.NewestNode, Place.Previous, &Place));
  // The watcher may meet it through the position, which probes store without any ordering.
  orderStores();
  // A recursion's nodes are all found through its head.
  Node *&Siblings = IsCut ? Tree.CutNodes : Head ? Head->Children : Parent.Children;
  return *addToTrie(Siblings, Fn.Hash, isNodeOf(Fn), &Place);
}

Node *findCallee(Thread &Me, Node &Caller, Function &Fn) {
  if (Caller.IsCut)
    return findCutNode(Me, *Caller.Tree, Fn);
  Node &Head = *Caller.Head;
  if (Head.Fn == &Fn)
    return &Head;
  if (Node *Child = findInTrie(Caller.Children, Fn.Hash, isNodeOf(Fn)))
    return Child;
  Node *Member = findInTrie(Head.Children, Fn.Hash, isNodeOf(Fn));
  if (Member && Member->Head == &Head)
    return Member;
  if (!hasRoomForNode(Fn))
    return findCutNode(Me, *Caller.Tree, Fn);
  return makeNode(Me, Caller, isOnPath(Caller, Fn) ? &Head : nullptr, Fn, false);
}

void connect(Slot &Via, Node &Callee) {
  store(Via.Callee, &Callee.Self);
  store(Via.Key, keyOf(*Callee.Fn));
}

Node *findEdgeHolder(Thread &Me, Node &Caller) {
  if (Caller.IsCut || !Caller.Fn || hasRoomForEdge())
    return &Caller;
  raiseFlag(PathsWereCut);
  return findCutNode(Me, *Caller.Tree, *Caller.Fn);
}

Edge *makeEdge(Thread &Me, Node &Caller, uint32_t SiteIndex, Function &Fn) {
  Node *Callee = findCallee(Me, Caller, Fn);
  Edge *New = Callee ? allocate<Edge>(Me, Part::Edges) : nullptr;
  if (!New)
    return nullptr;
  New->Caller = &Caller;
  New->SiteIndex = SiteIndex;
  New->Via.Index = EdgeIndex;
  connect(New->Via, *Callee);
  do
    New->Previous = load(Caller.Tree->NewestEdge);
  while (!replace(Caller.Tree->NewestEdge, New->Previous, New));
  return New;
}

Edge *addCallback(Thread &Me, Node &Caller, Function &Fn) {
  Node *Holder = findEdgeHolder(Me, Caller);
  if (!Holder)
    return nullptr;
  return findOrAdd(
      Holder->Callbacks, Fn.Hash, [&](const Edge &Old) { return Old.Hash == Fn.Hash; },
      [&] {
        Edge *New = makeEdge(Me, *Holder, 0, Fn);
        if (New)
          New->Hash = Fn.Hash;
        return New;
      });
}

} // namespace tally::rt
