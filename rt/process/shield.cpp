// See shield.h.

#include "rt/process/shield.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/process/sample_signal.h"
#include "rt/process/signal_frames.h"
#include "rt/samples/cpu_timers.h"

namespace tally::rt {
namespace {

/// The signal that is blocked for as long as the shielded handler runs, or none.
TALLY_THREAD_LOCAL uint64_t SignOfHandler;

bool isOnSmallSignalStack(const ucontext_t &Interrupted) {
  constexpr size_t Roomy = 128 << 10;
  const stack_t &Stack = Interrupted.uc_stack;
  uintptr_t Room = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                   reinterpret_cast<uintptr_t>(Stack.ss_sp);
  return Room < Stack.ss_size && Stack.ss_size < Roomy;
}

} // namespace

uint64_t shieldFor(const struct sigaction &Action) {
  return asksForAlternateStack(Action) && hasBorrowedSampleSignal() ? SampleBit : 0;
}

bool enterHandler(int Signal, struct sigaction &Action, ucontext_t &Interrupted) {
  if ((shieldFor(Action) & ~bitsOf(Action.sa_mask) & ~bitsOf(Interrupted.uc_sigmask)) == 0)
    return false;
  bool IsShielded = isOnSmallSignalStack(Interrupted) && ownsProfile() && holdCpuTimer();
  if (IsShielded) {
    dropPendingSample();
    SignOfHandler = (Action.sa_flags & SA_NODEFER) == 0 ? maskOf(Signal) : 0;
  }
  openSampleSignal(Interrupted);
  return IsShielded;
}

void leaveHandler() {
  SignOfHandler = 0;
  // The return from the handler opens it again, once the thread is off that stack.
  changeMask(SIG_BLOCK, SampleBit);
  releaseCpuTimer();
}

/// Where the jump leads is libc's secret, but the mask that it brings back is not.
void noteJump(const jmp_buf Target) {
  if (SignOfHandler == 0 || Target->__mask_was_saved == 0 ||
      (Target->__saved_mask.__val[0] & SignOfHandler) != 0)
    return;
  SignOfHandler = 0;
  releaseCpuTimer();
}

} // namespace tally::rt
