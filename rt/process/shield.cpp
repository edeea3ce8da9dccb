// See shield.h.

#include "rt/process/shield.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/process/sample_signal.h"
#include "rt/process/signal_frames.h"
#include "rt/samples/cpu_timers.h"

#include <utility>

namespace tally::rt {
namespace {

TALLY_THREAD_LOCAL bool WasShielded;

bool isOnProgramsSignalStack(const ucontext_t &Interrupted) {
  const stack_t &Stack = Interrupted.uc_stack;
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return Here - reinterpret_cast<uintptr_t>(Stack.ss_sp) < Stack.ss_size &&
         !isLentSignalStack(Stack.ss_sp);
}

} // namespace

uint64_t shieldFor(const struct sigaction &Action) {
  return asksForAlternateStack(Action) && hasBorrowedSampleSignal() ? SampleBit : 0;
}

void enterHandler(struct sigaction &Action, ucontext_t &Interrupted) {
  if ((shieldFor(Action) & ~bitsOf(Action.sa_mask) & ~bitsOf(Interrupted.uc_sigmask)) == 0)
    return;
  if (isOnProgramsSignalStack(Interrupted))
    WasShielded = true;
  else
    changeMask(SIG_UNBLOCK, SampleBit);
}

bool mayBeShielded() { return WasShielded; }

void liftShield() {
  if (!std::exchange(WasShielded, false) || !mayHaveSamplePending())
    return;
  postponeSample();
  changeMask(SIG_UNBLOCK, SampleBit);
}

} // namespace tally::rt
