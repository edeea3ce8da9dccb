// See signal_calls.h.

#include "rt/process/signal_calls.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/process/open_signals.h"
#include "rt/process/sample_signal.h"
#include "rt/process/signal_actions.h"
#include "rt/process/signal_frames.h"
#include "rt/samples/cpu_timers.h"
#include "rt/store/mapping.h"

#include <csetjmp>

namespace tally::rt {
namespace {

bool MasksAreHidden = true;

} // namespace

long setAction(const Call &Passed) {
  int Signal = Passed.number(0);
  const auto *New = Passed.pointer<const struct sigaction>(1);
  // The program may have the old action written over the new one.
  bool AsksForAlternateStack = New && asksForAlternateStack(*New);
  auto OneStep = lockAction(Signal, AsksForAlternateStack);
  long Result = Passed.make();
  if (hasFailed(Result))
    return Result;
  if (auto *Old = Passed.pointer<struct sigaction>(2))
    hideHandler(Signal, *Old);
  if (New)
    noteNewAction(Signal, AsksForAlternateStack);
  return Result;
}

long setHandler(const Call &Passed) {
  auto OneStep = lockAction(Passed.number(0), /*AsksForAlternateStack=*/false);
  sighandler_t Old = hideHandler(Passed.number(0), reinterpret_cast<sighandler_t>(Passed.make()));
  if (Old != SIG_ERR)
    noteNewAction(Passed.number(0));
  return reinterpret_cast<long>(Old);
}

long setSignalStack(const Call &Passed, size_t Index) {
  stack_t Covered = coveredSignalStack();
  bool IsOnIt = isOnCoveredSignalStack();
  std::optional<SignalsBlocked> OneStep;
  if (Passed.Arguments[Index] != 0 && IsOnIt) {
    errno = EPERM;
    return -1;
  }
  if (Passed.Arguments[Index] != 0)
    OneStep.emplace();
  long Result = Passed.make();
  if (hasFailed(Result))
    return Result;
  Covered.ss_flags |= IsOnIt ? SS_ONSTACK : 0;
  if (auto *Old = Passed.pointer<stack_t>(Index + 1); Old && isLentSignalStack(Old->ss_sp))
    *Old = Covered;
  if (OneStep && ownsProfile() && ThisThread && load(ThisThread->HasEnded) == 0) {
    replaceSignalStack();
    checkStackForSamples();
  }
  return Result;
}

/// A fortified longjmp to a lower address asks the kernel whether it leaves an alternate stack.
long jumpWithCheck(const Call &Passed) {
  if (isOnCoveredSignalStack())
    siglongjmp(Passed.pointer<__jmp_buf_tag>(0), Passed.number(1));
  return Passed.make();
}

void leaveMasksAlone() { MasksAreHidden = false; }

long setMask(const Call &Passed) {
  if (!MasksAreHidden)
    return Passed.make();
  Call Changed = Passed;
  sigset_t Blocked;
  const auto *Given = Passed.pointer<const sigset_t>(1);
  if (Given) {
    copyBytes(&Blocked, Given, sizeof(uint64_t)); // the kernel has no more signals than that
    Changed.Arguments[1] = reinterpret_cast<long>(&Blocked);
  }
  bool MayHaveHeldFaults = keepFaultsOpen(Passed.number(0), Given ? &Blocked : nullptr);
  long Result = Changed.make();
  if (auto *Old = Passed.pointer<sigset_t>(2); Old && static_cast<int>(Result) == 0)
    hideOpenFaults(MayHaveHeldFaults, *Old);
  return Result;
}

long waitWithMask(const Call &Passed, size_t Index) {
  if (Passed.Arguments[Index] != 0)
    postponeSample();
  return Passed.make();
}

/// A program that signals each of its threads waits for their answers, and the watcher gives none.
long signalThread(const Call &Passed, size_t Index) {
  if (isWatcher(Passed.number(Index)) && Passed.number(Index + 1) != 0 && ownsProfile() &&
      stopWatcher(/*UntilItIsGone=*/true))
    raiseFlag(layout::WatcherWasMissing);
  return Passed.make();
}

long setRawAction(const Call &Passed) {
  if (Passed.number(1) == SampleSignal && Passed.Arguments[2] != 0 && ownsProfile())
    returnSampleSignal(layout::NoSamples::SignalIsTaken);
  return Passed.make();
}

} // namespace tally::rt
