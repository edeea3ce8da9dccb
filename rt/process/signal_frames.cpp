// See signal_frames.h.

#include "rt/process/signal_frames.h"

#include "rt/calls/signal_stacks.h"
#include "rt/os/system.h"

namespace tally::rt {
namespace {

bool FramesStay;

} // namespace

void leaveFramesOnLentStacks() { store(FramesStay, true); }

bool areActionsOfGo(const struct sigaction &ForFaults, struct sigaction &ForPipes) {
  constexpr int GosFlags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  constexpr uint64_t Catchable = (maskOf(SIGSYS + 1) - 1) & ~maskOf(SIGKILL) & ~maskOf(SIGSTOP);
  return ForPipes.sa_handler == ForFaults.sa_handler &&
         (ForPipes.sa_flags & GosFlags) == GosFlags &&
         (bitsOf(ForPipes.sa_mask) & Catchable) == Catchable;
}

intptr_t distanceToInterruptedStack(const char *Frame, const ucontext_t &Context) {
  // The saved vector registers need it.
  constexpr uintptr_t Alignment = 64;
  auto Start = reinterpret_cast<uintptr_t>(Frame);
  uintptr_t Interrupted = stackPointerIn(Context);
  size_t Size = lentBytesAbove(Start);
  if (Size == 0 || lentBytesAbove(Interrupted) != 0 || load(FramesStay))
    return 0;
  return static_cast<intptr_t>((Interrupted - ReachBelowStack - Size - Start) & ~(Alignment - 1));
}

void copyFrame(char *Frame, intptr_t Distance, void *Context) {
  copyBytes(Frame + Distance, Frame, lentBytesAbove(reinterpret_cast<uintptr_t>(Frame)));
  mendMovedContext(*reinterpret_cast<ucontext_t *>(static_cast<char *>(Context) + Distance),
                   Distance);
}

} // namespace tally::rt
