// See moved_fibers.h.

#include "rt/light/moved_fibers.h"

#include "rt/calls/threads.h"
#include "rt/light/open_calls.h"
#include "rt/light/places.h"
#include "rt/samples/unwind/unwinder.h"
#include "rt/store/sections.h"

namespace tally::rt {
namespace {

using namespace layout;

/// How far into one of the thread's areas the address is, or 0.
uint64_t placeIn(Thread &Owner, uintptr_t Address) {
  const auto *Counters = findSection<LightCounters>(Owner.Sections);
  for (uint32_t Size = 0; Counters && Size < LightSizeCount; ++Size)
    if (uint64_t Place = Address - reinterpret_cast<uintptr_t>(load(Counters->Areas[Size]));
        Place < lightAreaBytes(Size))
      return Place;
  return 0;
}

const Function *functionPlacedAt(uint64_t Place) {
  for (LightFunction *&Newest : TheLightCode->Newest)
    for (const LightFunction *Copy = load(Newest); Copy; Copy = Copy->Previous)
      if (Copy->Place == Place)
        return Copy->Fn;
  return nullptr;
}

/// A new fiber gets the registers of the thread that has made it, but none of its calls.
bool isOpen(const Function *Fn, const ucontext_t &Interrupted) {
  constexpr int MostFrames = 16;
  Unwinder Walk(Interrupted);
  for (int Frames = 0; Fn && Frames < MostFrames && (Frames == 0 || Walk.step()); ++Frames)
    if (Walk.functionStart() == Fn->LoadedAt)
      return true;
  return false;
}

} // namespace

void checkForMovedFiber(const ucontext_t &Interrupted) {
  // On each architecture, the general registers are among these.
  constexpr size_t RegisterWords = 32;
  Thread *Me = ThisThread;
  if (!Me || !hasOtherStacks() || !load(TheLightCode) ||
      (load(TheHeader->Flags) & FibersChangedThread) != 0)
    return;
  const auto *Registers = reinterpret_cast<const uintptr_t *>(&Interrupted.uc_mcontext);
  for (const uintptr_t *Next = Registers; Next != Registers + RegisterWords; ++Next) {
    if (!isInMapping(reinterpret_cast<void *>(*Next)) || placeIn(*Me, *Next) != 0)
      continue;
    for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
      if (uint64_t Place = placeIn(*Other, *Next);
          Place != 0 && isOpen(functionPlacedAt(Place), Interrupted))
        raiseFlag(FibersChangedThread);
  }
}

} // namespace tally::rt
