// See signal_frames.h.

#include "rt/process/signal_frames.h"

#include "rt/calls/signal_stacks.h"
#include "rt/os/system.h"

#include <algorithm>
#include <utility>

namespace tally::rt {
namespace {

bool FramesStay;
sighandler_t HandlerOfGo;

/// The context of a signal that has come just before, and whose frame has yet to move. Or null.
ucontext_t *findWaiting(const ucontext_t &Context) {
  return programCounterIn(Context) == reinterpret_cast<uintptr_t>(&tallySignalEntry) &&
                 lentBytesAbove(stackPointerIn(Context)) != 0
             ? contextBelow(Context)
             : nullptr;
}

} // namespace

void leaveFramesOnLentStacks() { store(FramesStay, true); }
void noteHandlerOfGo(sighandler_t Handler) { store(HandlerOfGo, Handler); }

bool areActionsOfGo(const struct sigaction &ForFaults, struct sigaction &ForPipes) {
  constexpr int GosFlags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  constexpr uint64_t Catchable = (maskOf(SIGSYS + 1) - 1) & ~maskOf(SIGKILL) & ~maskOf(SIGSTOP);
  return ForPipes.sa_handler == ForFaults.sa_handler &&
         (ForPipes.sa_flags & GosFlags) == GosFlags &&
         (bitsOf(ForPipes.sa_mask) & Catchable) == Catchable;
}

intptr_t distanceToOwnPlace(sighandler_t Handler, const char *Frame, const ucontext_t &Context) {
  // The saved vector registers need it.
  constexpr uintptr_t Alignment = 64;
  auto Start = reinterpret_cast<uintptr_t>(Frame);
  const ucontext_t *First = &Context;
  while (const ucontext_t *Earlier = load(HandlerOfGo) ? nullptr : findWaiting(*First))
    First = Earlier;
  uintptr_t Interrupted = stackPointerIn(*First);
  size_t Size = lentBytesAbove(Start);
  if (Size == 0 || lentBytesAbove(Interrupted) != 0 || load(FramesStay))
    return 0;
  const stack_t &Covered = coveredSignalStack();
  if (sighandler_t Gos = load(HandlerOfGo); Gos && (Handler == Gos || !isInUse(Covered)))
    return 0;
  uintptr_t Top = isInUse(Covered) && !holds(Covered, Interrupted)
                      ? reinterpret_cast<uintptr_t>(Covered.ss_sp) + Covered.ss_size
                      : Interrupted - ReachBelowStack;
  uintptr_t Distance = (Top - Size - Start) & ~(Alignment - 1);
  return !isInUse(Covered) || holds(Covered, Start + Distance) ? static_cast<intptr_t>(Distance)
                                                               : 0;
}

bool hasRoomForFrame(const char *Frame, intptr_t Distance) {
  // The frame may be longer than a guard, which is at least a page.
  constexpr size_t SmallestPage = 4096;
  if (isInUse(coveredSignalStack()))
    return true;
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
  for (auto *Old = static_cast<ucontext_t *>(Context); Old; Old = findWaiting(*Old)) {
    auto &Moved = *reinterpret_cast<ucontext_t *>(reinterpret_cast<char *>(Old) + Distance);
    mendMovedContext(Moved, Distance);
    if (findWaiting(*Old))
      mendHandlerStart(Moved, Distance);
  }
}

bool showCoveredStack(ucontext_t &Context) {
  constexpr auto DisarmsItself = static_cast<int>(1U << 31); // SS_AUTODISARM
  stack_t &Covered = coveredSignalStack();
  if (!holds(Covered, reinterpret_cast<uintptr_t>(&Context)) ||
      !isLentSignalStack(Context.uc_stack.ss_sp))
    return false;
  Context.uc_stack = Covered;
  if ((Covered.ss_flags & DisarmsItself) != 0)
    Covered = NoSignalStack;
  return true;
}

/// The return from a handler gives the kernel the stack that the context names.
void hideCoveredStack(ucontext_t &Context) {
  if (stack_t Lent = lentSignalStack(); isInUse(Lent))
    coveredSignalStack() = std::exchange(Context.uc_stack, Lent);
}

} // namespace tally::rt
