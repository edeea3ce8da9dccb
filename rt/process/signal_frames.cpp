// See signal_frames.h.

#include "rt/process/signal_frames.h"

#include "rt/calls/signal_stacks.h"
#include "rt/os/system.h"

#include <algorithm>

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

bool hasRoomForFrame(const char *Frame, intptr_t Distance) {
  // The frame may be longer than a guard, which is at least a page.
  constexpr size_t SmallestPage = 4096;
  size_t Last = lentBytesAbove(reinterpret_cast<uintptr_t>(Frame)) - sizeof(uint64_t);
  for (size_t At = 0; At < Last + SmallestPage && !load(SystemCallsAreForbidden);
       At += SmallestPage)
    if (!isReadable(Frame + Distance + std::min(At, Last)))
      return false;
  return true;
}

void copyFrame(char *Frame, intptr_t Distance, void *Context) {
  // By words, since a signal that comes meanwhile is handled on the lent stack.
  size_t Size = lentBytesAbove(reinterpret_cast<uintptr_t>(Frame));
  for (char *Word = Frame; Word < Frame + Size; Word += sizeof(uint64_t))
    __builtin_memcpy(Word + Distance, Word, sizeof(uint64_t));
  mendMovedContext(*reinterpret_cast<ucontext_t *>(static_cast<char *>(Context) + Distance),
                   Distance);
}

} // namespace tally::rt
