// See signal_frames.h.

#include "rt/process/signal_frames.h"

#include "rt/calls/signal_stacks.h"
#include "rt/os/system.h"

namespace tally::rt {
namespace {

/// Go's runtime finds a lent stack by a raw system call, and takes it for its own. From then on all
/// handlers must run there, as a goroutine's stack has no room for them.
bool MayHaveGo;

} // namespace

void noteAlternateStackUser(int Signal, struct sigaction &Action) {
  constexpr int GosFlags = SA_SIGINFO | SA_RESTART;
  constexpr uint64_t Catchable = (maskOf(SIGSYS + 1) - 1) & ~maskOf(SIGKILL) & ~maskOf(SIGSTOP);
  if (Signal == SIGSEGV && (Action.sa_flags & GosFlags) == GosFlags &&
      (bitsOf(Action.sa_mask) & Catchable) == Catchable)
    store(MayHaveGo, true);
}

intptr_t distanceToInterruptedStack(const char *Frame, const ucontext_t &Context) {
  // The saved vector registers need it.
  constexpr uintptr_t Alignment = 64;
  auto Start = reinterpret_cast<uintptr_t>(Frame);
  uintptr_t Interrupted = stackPointerIn(Context);
  size_t Size = lentBytesAbove(Start);
  if (Size == 0 || lentBytesAbove(Interrupted) != 0 || load(MayHaveGo))
    return 0;
  return static_cast<intptr_t>((Interrupted - ReachBelowStack - Size - Start) & ~(Alignment - 1));
}

void fillMovedFrame(char *Frame, intptr_t Distance, void *Context) {
  const char *Old = Frame - Distance;
  copyBytes(Frame, Old, lentBytesAbove(reinterpret_cast<uintptr_t>(Old)));
  mendMovedContext(*reinterpret_cast<ucontext_t *>(static_cast<char *>(Context) + Distance),
                   Distance);
}

} // namespace tally::rt
