// See cycles.h. Cycles are disjoint sets that only ever merge, so no lock is needed.

#include "rt/calls/cycles.h"

#include "rt/format/atomics.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;

/// All later cycles count as the last one, which only makes their paths shared sooner.
constexpr uint32_t MostCycles = 4096;

struct CycleSet {
  uint32_t MergedInto; // a lower number, or 0
  uint32_t Size;
};
CycleSet Cycles[MostCycles + 1];
uint32_t CycleCount;

uint32_t follow(uint32_t Cycle) {
  while (uint32_t Next = load(Cycles[Cycle].MergedInto))
    Cycle = Next;
  return Cycle;
}

void join(Function &Fn, uint32_t Cycle) {
  if (replace(Fn.Cycle, 0, Cycle))
    fetchAdd(Cycles[follow(Cycle)].Size, 1);
  for (uint32_t Own = 0; (Own = cycleOf(Fn)) != (Cycle = follow(Cycle));) {
    auto [Low, High] = std::minmax(Own, Cycle);
    // Without a cycle even now, the function was in a profile that has just been lost.
    if (Low == 0)
      return;
    if (replace(Cycles[High].MergedInto, 0, Low))
      fetchAdd(Cycles[Low].Size, load(Cycles[High].Size));
  }
}

} // namespace

uint32_t cycleOf(const Function &Fn) { return follow(load(Fn.Cycle)); }

uint32_t sizeOfCycle(uint32_t Cycle) { return load(Cycles[Cycle].Size); }

void noteCycle(const Node &Caller, Function &Fn) {
  uint32_t Cycle = cycleOf(Fn);
  const Node *Outermost = nullptr;
  // The heads hold every function of the path once.
  for (const Node *Head = Caller.Head; Head->Parent; Head = Head->Parent->Head)
    if (Head->Fn == &Fn || (Cycle != 0 && cycleOf(*Head->Fn) == Cycle))
      Outermost = Head;
  if (!Outermost)
    return;
  for (const Node *Head = Caller.Head; Head->Id >= Outermost->Id; Head = Head->Parent->Head) {
    Cycle = Cycle != 0 ? Cycle : cycleOf(*Head->Fn);
    Cycle = Cycle != 0 ? Cycle : std::min(fetchAdd(CycleCount, 1) + 1, MostCycles);
    join(*Head->Fn, Cycle);
  }
}

} // namespace tally::rt
