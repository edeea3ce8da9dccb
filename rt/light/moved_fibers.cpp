// See moved_fibers.h.

#include "rt/light/moved_fibers.h"

#include "rt/calls/threads.h"
#include "rt/light/open_calls.h"
#include "rt/store/sections.h"

namespace tally::rt {
namespace {

using namespace layout;

bool isInAreaOf(Thread &Owner, uintptr_t Address) {
  const auto *Counters = findSection<LightCounters>(Owner.Sections);
  for (uint32_t Size = 0; Counters && Size < LightSizeCount; ++Size)
    if (Address - reinterpret_cast<uintptr_t>(load(Counters->Areas[Size])) < lightAreaBytes(Size))
      return true;
  return false;
}

} // namespace

void checkForMovedFiber(const ucontext_t &Interrupted) {
  // On each architecture, the general registers are among these.
  constexpr size_t RegisterWords = 32;
  Thread *Me = ThisThread;
  if (!Me || !hasOtherStacks() || (load(TheHeader->Flags) & FibersChangedThread) != 0)
    return;
  const auto *Registers = reinterpret_cast<const uintptr_t *>(&Interrupted.uc_mcontext);
  for (const uintptr_t *Next = Registers; Next != Registers + RegisterWords; ++Next) {
    if (!isInMapping(reinterpret_cast<void *>(*Next)) || isInAreaOf(*Me, *Next))
      continue;
    for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
      if (isInAreaOf(*Other, *Next))
        raiseFlag(FibersChangedThread);
  }
}

} // namespace tally::rt
