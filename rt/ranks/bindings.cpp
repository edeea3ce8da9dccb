// See bindings.h.

#include "rt/ranks/bindings.h"

#include "rt/os/rebinding.h"
#include "rt/samples/records.h"
#include "rt/samples/step_cache.h"
#include "rt/samples/unwind/shared_state.h"
#include "rt/samples/unwind/unwinder.h"

#include <algorithm>
#include <iterator>
#include <ucontext.h>

namespace tally::rt {
namespace {

/// Those of the wrapper and of the bindings together.
constexpr unsigned MostFrames = 16;
/// The cache's only result: the address that was read last is the one.
constexpr uintptr_t IsLast = 2;

/// An address in each library of bindings, or 0.
uintptr_t Marks[std::size(MarksOfFortran)];
bool HasBindings;
StepCache<1 << 14> *TheSteps;

bool isInBindings(const Unwinder &Walk) {
  return Walk.object() && std::any_of(std::begin(Marks), std::end(Marks), [&](uintptr_t Mark) {
           return Walk.object()->Range.contains(Mark);
         });
}

/// Where a frame keeps its return address, or 0. On AArch64 that is not at a fixed place.
uintptr_t placeOf(uintptr_t Return, uintptr_t FrameStart, uintptr_t FrameEnd) {
  for (uintptr_t Place = FrameEnd - sizeof(Return); Place >= FrameStart; Place -= sizeof(Return))
    if (*reinterpret_cast<const uintptr_t *>(Place) == Return)
      return Place;
  return 0;
}

[[gnu::noinline]] uintptr_t walkOut(const ucontext_t &Context, uintptr_t Return, uint64_t Hash) {
  Unwinder Walk(Context);
  unsigned Count = 0;
  while (Walk.pc() + 1 != Return && ++Count < MostFrames && Walk.step())
    ;
  while (Walk.pc() + 1 == Return && isInBindings(Walk) && ++Count < MostFrames) {
    uintptr_t FrameStart = Walk.stackPointer();
    uintptr_t Place = Walk.step() && !Walk.wasInterrupted()
                          ? placeOf(Walk.pc() + 1, FrameStart, Walk.stackPointer())
                          : 0;
    if (Place == 0)
      break;
    TheSteps->add(Hash, Place + 1);
    Hash = hashWithWordAt(Hash, Place);
    Return = Walk.pc() + 1;
  }
  TheSteps->add(Hash, IsLast);
  return Return;
}

[[gnu::noinline]] uintptr_t findByUnwinding(uintptr_t Return, uint64_t Hash) {
  SignalsBlocked Blocked;
  ucontext_t Context;
  bool CanWalk = Blocked.isInEffect() && mapOnce(TheSteps) && getcontext(&Context) == 0;
  return CanWalk ? walkOut(Context, Return, Hash) : Return;
}

} // namespace

void findBindings() {
  for (size_t I = 0; I < std::size(Marks); ++I) {
    ElfObject Library = firstToDefine(MarksOfFortran[I], /*WithProgram=*/false);
    Marks[I] = Library.exists() ? Library.addressOf(MarksOfFortran[I]) : 0;
    HasBindings |= Library.exists();
  }
}

[[gnu::noinline]] const void *returnPastBindings(const void *Return) {
  // Without samples, an address gives no place.
  if (!HasBindings || !TheSampling)
    return Return;
  auto Last = reinterpret_cast<uintptr_t>(Return);
  uint64_t Start = hashPair(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)), Last);
  const auto *Steps = load(TheSteps);
  uint64_t Hash = Start;
  uintptr_t Next = 0;
  while (Steps && (Next = Steps->find(Hash)) % 2 != 0) {
    Last = *reinterpret_cast<const uintptr_t *>(Next - 1);
    Hash = hashPair(Hash, Last);
  }
  return reinterpret_cast<const void *>(
      Next != 0 ? Last : findByUnwinding(reinterpret_cast<uintptr_t>(Return), Start));
}

} // namespace tally::rt
