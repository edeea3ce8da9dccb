// See inherit.h.

#include "rt/calls/inherit.h"

#include "rt/calls/functions.h"
#include "rt/calls/regions/regions.h"
#include "rt/calls/stack_words.h"
#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/calls/tree.h"
#include "rt/store/arena.h"

namespace tally::rt {
namespace {

using namespace layout;

class Heir {
public:
  Heir(Thread &Me, const ParentMapping &Parent) : Me(Me), Parent(Parent) {}

  /// Copies the path to Address, and returns the deepest node that could be copied.
  Node &copyPath(Node *Address) {
    if (!Parent.find(Address) || !Parent.find(Address)->Parent)
      return *Me.Root;
    // Paths can be long, so the way back down is noted in the copies' places, not on the stack.
    Node *Below = nullptr;
    for (; !isReady(Address); Address = Parent.find(Address)->Parent) {
      claimInherited(Address, sizeOfNode(Parent.find(Parent.find(Address)->Fn)));
      Address->Previous = Below;
      Below = Address;
    }
    Node *Deepest = Address->OpenedBy == Opener::Fork ? Address : Me.Root;
    while (Below) {
      Node *Next = Below->Previous;
      if (!copyNode(*Below, *Deepest))
        break;
      Deepest = Below;
      Below = Next;
    }
    return *Deepest;
  }

  /// A shared node does not tell which calls are open, but each of their frames
  /// holds the address of its node's own slot.
  void copyNodesOnStack() {
    forEachWordOnStack([&](uintptr_t Word) {
      if (auto *Self = reinterpret_cast<Slot *>(Word); isOwnSlot(Self))
        copyPath(nodeOf(Self));
    });
  }

  /// A frame of a recursion may be in any of its nodes.
  void copyRecursions(Node &Deepest) {
    for (Node *Head = Deepest.Head; Head->Parent; Head = Head->Parent->Head)
      forEachOld(Parent.find(Head)->Children, [&](Node *Address) {
        if (Parent.find(Address)->Head == Head)
          copyPath(Address);
      });
  }

private:
  bool isReady(Node *Address) const {
    return !Parent.find(Address)->Parent || Address->OpenedBy == Opener::Fork;
  }

  template <typename Action> void forEachOld(Node *Address, const Action &Act) {
    // The parent goes on, and may link nodes that lie past what the child has of it.
    for (; isWhole(Address); Address = Parent.find(Address)->Siblings[0]) {
      Act(Address);
      forEachOld(Parent.find(Address)->Siblings[1], Act);
    }
  }

  bool isWhole(const Node *Address) const {
    return Parent.find(Address) && Parent.find(&Address->Self.Index) &&
           Parent.find(Parent.find(Address)->Fn);
  }

  bool isOwnSlot(Slot *Address) const {
    if (reinterpret_cast<uintptr_t>(Address) % alignof(Slot) != 0 || !Parent.find(Address) ||
        !isWhole(nodeOf(Address)))
      return false;
    const Node &Old = *Parent.find(nodeOf(Address));
    return Old.Self.Callee == Address && Old.Self.Index == 0 && Parent.find(Old.Tree) &&
           Parent.find(Old.Parent);
  }

  bool copyNode(Node &Place, Node &Above) {
    const Node &Old = *Parent.find(&Place);
    Function *Fn = inheritFunction(Me, Parent, Old.Fn);
    if (!Fn)
      return false;
    Place.OpenedBy = Opener::Fork;
    plantNode(Place, {&Above, Old.Head == &Place ? nullptr : Old.Head, Old.Shared}, *Fn);
    // No calls, yet negative, so that the return of an open call is noticed.
    for (uint32_t I = 0; I < Fn->SiteCount; ++I)
      if (!hasTargets(kindOf(sitesOf(*Fn)[I].Flags)))
        slotsOf(Place)[I + 1].Counter = -UntimedBias;
    bytesOf(Me, Part::Nodes) += sizeof(Node);
    bytesOf(Me, Part::Slots) += sizeOfNode(Fn) - sizeof(Node);
    return true;
  }

  Thread &Me;
  const ParentMapping &Parent;
};

bool liesBelowShared(const Node &Last) {
  const Node *Path = &Last;
  while (Path && !isShared(*Path))
    Path = Path->Parent;
  return Path != nullptr;
}

} // namespace

void inheritOpenCalls(Thread &Me, const ParentMapping &Parent, Slot *ParentPosition) {
  const Slot *Via = isInOverflow(ParentPosition) ? ParentPosition : Parent.find(ParentPosition);
  Node *Last = Via ? nodeOf(Via->Callee) : nullptr;
  Last = isInOverflow(Last) ? Last->Parent : Last;
  wipeOverflow();
  Heir Child(Me, Parent);
  Node &Deepest = Child.copyPath(Last);
  if (liesBelowShared(Deepest))
    Child.copyNodesOnStack();
  else
    Child.copyRecursions(Deepest);
  inheritRegions(
      Me, [](void *By, Node *Old) -> Node & { return static_cast<Heir *>(By)->copyPath(Old); },
      &Child);
  inheritPause();
  Position = &Deepest.Self;
  Me.LastSeen = &Deepest;
  handOver(Me, ownerFor(Deepest));
}

} // namespace tally::rt
