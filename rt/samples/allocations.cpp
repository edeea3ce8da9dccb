// See allocations.h.
//
// Unwinding takes microseconds, and most allocations come from a stack that has been seen. Where
// calls push their return addresses, a cache leads along those: the addresses read so far tell
// where the next one lies, and the last of them gives the sample.

#include "rt/samples/allocations.h"

#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/samples/stacks.h"
#include "rt/samples/step_cache.h"
#include "rt/samples/thread_account.h"
#include "rt/samples/unwind/shared_state.h"
#include "rt/store/settings.h"

#include <ucontext.h>

namespace tally::rt {
namespace {

using namespace layout;

/// Stacks that agree in this many inner frames may be taken for one another.
constexpr unsigned MostComparedFrames = 256;

/// Its results are samples.
using SampleCache = StepCache<1 << 18>;
SampleCache *TheSteps;

struct Search {
  Thread &Me;
  ThreadAccount &Account;
  uintptr_t Frame; // the cache starts with the first return address above it
  uint64_t Hash;
  WalkRoom Room;
  const ucontext_t &Context;
  Sample *Found;
};

void walkStack(void *Argument) {
  auto &Work = *static_cast<Search *>(Argument);
  Unwinder Walk(Work.Context);
  Work.Found = &Work.Account.sampleAt(Work.Room.keyOf(Work.Me, Nowhere, Walk));
  SampleCache *Steps = cpu::PushedByCall != 0 ? mapOnce(TheSteps) : nullptr;
  if (!Steps)
    return;
  uint64_t Hash = Work.Hash;
  uintptr_t Last = Work.Frame;
  Unwinder Again(Work.Context);
  for (unsigned Count = 0; Count < MostComparedFrames && Again.step();) {
    uintptr_t Place = Again.stackPointer() - cpu::PushedByCall;
    if (Count == 0 && Place <= Work.Frame)
      continue;
    // What lies beyond a signal's frame, or on another stack, may be gone the next time.
    if (Again.wasInterrupted() || Place <= Last || Place % sizeof(uintptr_t) != 0)
      break;
    Steps->add(Hash, Place + 1);
    Hash = hashWithWordAt(Hash, Place);
    Last = Place;
    ++Count;
  }
  if (Last != Work.Frame)
    Steps->add(Hash, reinterpret_cast<uintptr_t>(Work.Found));
}

[[gnu::noinline]] Sample *findByUnwinding(Thread &Me, uintptr_t Frame, uint64_t Hash) {
  ThreadAccount *Account = ThreadAccount::find(Me);
  if (!Account)
    return nullptr;
  SignalsBlocked Blocked;
  ucontext_t Context;
  Search Work{Me, *Account, Frame, Hash, {}, Context, nullptr};
  if (Blocked.isInEffect() && Work.Room.exists() && getcontext(&Context) == 0)
    callOnStack(Work.Room.stackTop(), walkStack, &Work);
  return Work.Found;
}

} // namespace

[[gnu::noinline]] Sample *findAllocatingSample(Thread &Me) {
  if (!TheSettings.IsPreloaded || !TheSampling)
    return nullptr;
  auto Frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  // A forked child has other samples at the same addresses.
  uint64_t Start = hashPair(hashPair(TheHeader->StartTicks, Me.Index), Frame);
  const SampleCache *Steps = load(TheSteps);
  uint64_t Hash = Start;
  uintptr_t Next = 0;
  while (Steps && (Next = Steps->find(Hash)) % 2 != 0)
    Hash = hashWithWordAt(Hash, Next - 1);
  return Next != 0 ? reinterpret_cast<Sample *>(Next) : findByUnwinding(Me, Frame, Start);
}

} // namespace tally::rt
