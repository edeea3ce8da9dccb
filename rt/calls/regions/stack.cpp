// See stack.h.

#include "rt/calls/regions/stack.h"

#include "rt/calls/functions.h"
#include "rt/calls/tree.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <utility>

namespace tally::rt {

using namespace layout;

TALLY_THREAD_LOCAL RegionStack *OwnRegions;

bool openStack(Thread &Me) {
  SignalsBlocked Blocked;
  // A record that is handed on to another thread brings its stack along.
  if (!Me.Regions)
    Me.Regions = static_cast<RegionStack *>(mapMemory(sizeof(RegionStack)));
  if (!Me.Regions && load(SystemCallsAreForbidden))
    Me.Regions = allocate<RegionStack>(Me, Part::Threads);
  if (!Me.Regions) {
    raiseFlag(CallsWereLost);
    return false;
  }
  if (!OwnRegions) {
    OwnRegions = Me.Regions;
    OwnRegions->IsChanging = 0;
    if (OwnRegions->Top)
      abandonRegions(Me);
    OwnRegions->Top = OwnRegions->Entries;
    // A fiber may bring another thread's token.
    OwnRegions->LastToken |= uint64_t{Me.Index} << 48;
  }
  return true;
}

Slot *slotInto(Thread &Me, Node &Outside, uint64_t Key, const Function &Like) {
  Node *Holder = findEdgeHolder(Me, Outside);
  if (!Holder)
    return nullptr;
  auto MakeEdge = [&] {
    Function *Fn = regionFunction(Me, Like, isRegion(Outside.Fn) ? Outside.Fn->Host : Outside.Fn);
    Edge *New = Fn ? makeEdge(Me, *Holder, 0, *Fn) : nullptr;
    if (New)
      New->Hash = Key;
    return New;
  };
  Edge *Found =
      findOrAdd(Holder->Callbacks, Key, [&](const Edge &Old) { return Old.Hash == Key; }, MakeEdge);
  return Found ? &Found->Via : nullptr;
}

void noteFault(Thread &Me, const Text *Name, uint64_t RegionFaults::*Kind) {
  auto *Set = findSection<FaultSet>(Me.Sections);
  if (!Set) {
    Set = allocate<FaultSet>(Me, Part::Threads);
    if (Set)
      addSection(Me.Sections, *Set);
  }
  if (!Set || !Name)
    return;
  RegionFaults *Faults = findOrAdd(
      Set->ByName, Name->Hash, [&](const RegionFaults &Old) { return Old.Name == Name; },
      [&] {
        auto *New = allocate<RegionFaults>(Me, Part::Threads);
        if (New) {
          New->Name = Name;
          pushOnList(Set->Newest, *New);
        }
        return New;
      });
  if (Faults)
    addLocally(Faults->*Kind, uint64_t{1});
}

void abandonRegions(Thread &Me) {
  if (!usesRegions())
    return;
  RegionStack &Stack = *OwnRegions;
  Changing Guard;
  for (; Stack.Top != Stack.Entries; pop(Stack))
    // A scope that exit() is called in has done nothing wrong.
    if (Stack.Top->Path && Stack.Top->Token == 0)
      noteFault(Me, Stack.Top->Path->Fn->Symbol, &RegionFaults::MissingEnds);
  while (Stack.DiversionCount != 0)
    divert(*Stack.Diversions[0].Frame, *Stack.Diversions[0].Frame);
}

void inheritRegions(Thread &Me, Node &(*Copy)(void *, Node *), void *Context) {
  if (!usesRegions())
    return;
  RegionStack &Stack = *(Me.Regions = OwnRegions);
  // Nodes keep their addresses, but for the root. One that could not be copied gives an ancestor.
  auto Inherit = [&](Node *&Address) {
    Node *Old = std::exchange(Address, &Copy(Context, Address));
    return Address == Old || Address == Me.Root;
  };
  OpenRegion *Kept = Stack.Entries;
  for (; Kept != Stack.Top; ++Kept) {
    OpenRegion &Next = Kept[1];
    if (!Next.Path || &Copy(Context, Next.Path) != Next.Path || !Inherit(Next.Outside) ||
        (Next.Outside == Me.Root && Next.Path->Fn->Host))
      break;
    Next.Via = nullptr;
  }
  while (Stack.Top != Kept)
    pop(Stack);
  uint32_t Count = std::exchange(Stack.DiversionCount, 0);
  for (uint32_t I = 0; I < Count; ++I) {
    auto [Frame, Proxy] = Stack.Diversions[I];
    if (Inherit(Frame) && Inherit(Proxy) && sizeOfNode(Frame->Fn) == sizeOfNode(Proxy->Fn))
      divert(*Frame, *Proxy);
  }
}

} // namespace tally::rt
