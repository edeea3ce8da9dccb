// See signal_actions.h.

#include "rt/process/signal_actions.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/os/system.h"
#include "rt/process/lost_profile.h"

// Sanitizers and programs put their own function in the place of sigaction, but not of this name.
extern "C" int __sigaction(int, const struct sigaction *, struct sigaction *);

namespace tally::rt {
namespace {

constexpr uint64_t CrashSignals = maskOf(SIGSEGV) | maskOf(SIGBUS) | maskOf(SIGILL) |
                                  maskOf(SIGFPE) | maskOf(SIGABRT) | maskOf(SIGTRAP);
constexpr uint64_t EndingSignals =
    maskOf(SIGTERM) | maskOf(SIGINT) | maskOf(SIGHUP) | maskOf(SIGPIPE);
/// Nobody blocks these but by blocking all signals.
constexpr uint64_t SignOfBlockingAll = maskOf(SIGSEGV) | maskOf(SIGILL) | maskOf(SIGFPE);

uint64_t Caught;
uint64_t LookedAtFirst = maskOf(SIGBUS);
/// The child of vfork has actions of its own, but shares this memory.
long CatchingPid;
SignalHandler OnDefaultAction;
struct sigaction ProgramsActions[SIGSYS];

uint64_t &bitsOf(sigset_t &Set) { return *reinterpret_cast<uint64_t *>(&Set); }
bool blocksAll(sigset_t &Set) { return (bitsOf(Set) & SignOfBlockingAll) == SignOfBlockingAll; }

bool isAmong(uint64_t Signals, int Signal) {
  return Signal > 0 && Signal < SIGSYS && (Signals & maskOf(Signal)) != 0;
}

void onSignal(int Signal, siginfo_t *Info, void *Context) {
  KernelSignalAction Installed = {};
  sys(SYS_rt_sigaction, Signal, nullptr, &Installed, sizeof(Installed.Mask));
  // A handler that has learnt of this one by a raw system call may pass it nothing but the signal.
  if (Installed.Handler != reinterpret_cast<uintptr_t>(&onSignal))
    return OnDefaultAction(Signal, nullptr, nullptr);
  auto &Interrupted = *static_cast<ucontext_t *>(Context);
  bool WasSent = Info->si_code <= 0;
  if ((Signal == SIGBUS || Signal == SIGSEGV) && !WasSent &&
      recoverFromLostProfile(*Info, Interrupted))
    return;
  if (Signal == SIGBUS && WasSent && blocksAll(Interrupted.uc_sigmask)) {
    // It should have stayed pending, or gone to another thread.
    bitsOf(Interrupted.uc_sigmask) |= maskOf(SIGBUS);
    Info->si_code == SI_TKILL ? sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), SIGBUS)
                              : sys(SYS_kill, sys(SYS_getpid), SIGBUS);
    return;
  }
  struct sigaction &Programs = ProgramsActions[Signal];
  SignalHandler Handler = Programs.sa_sigaction;
  if (Handler && (Programs.sa_flags & SA_RESETHAND) != 0)
    Programs.sa_handler = SIG_DFL;
  (Handler ? Handler : OnDefaultAction)(Signal, Info, Context);
}

/// Returns whether the signal has Tally's handler.
bool standInFrontOf(int Signal) {
  struct sigaction Now;
  if (__sigaction(Signal, nullptr, &Now) != 0 || Now.sa_sigaction == onSignal)
    return Now.sa_sigaction == onSignal;
  bool IsDefault = Now.sa_handler == SIG_DFL;
  if (!IsDefault && (Now.sa_handler == SIG_IGN || !isAmong(load(LookedAtFirst), Signal)))
    return false;
  ProgramsActions[Signal] = Now;
  struct sigaction Own = Now;
  Own.sa_sigaction = onSignal;
  Own.sa_flags = SA_SIGINFO | (IsDefault ? SA_ONSTACK : Now.sa_flags & ~SA_RESETHAND);
  if (IsDefault)
    bitsOf(Own.sa_mask) = SignalsBlocked::AllButFaults;
  struct sigaction Displaced;
  if (__sigaction(Signal, &Own, &Displaced) != 0)
    return false;
  // Another thread may have come between.
  if (Displaced.sa_sigaction != Now.sa_sigaction)
    __sigaction(Signal, &Displaced, nullptr);
  return Displaced.sa_sigaction == Now.sa_sigaction;
}

void catchSignal(int Signal) {
  bool IsCaught = standInFrontOf(Signal);
  if (Signal != SIGSEGV)
    return;
  bool ReportsOverflow = IsCaught && ProgramsActions[SIGSEGV].sa_handler == SIG_DFL;
  wantSignalStacks(ReportsOverflow);
  if (ReportsOverflow)
    lendSignalStack();
  // A language's runtime, such as Go's, may have taken the stack for its own by a raw system call.
  else if (Position->Callee && !signalStacksAreWanted())
    takeSignalStackBack();
}

} // namespace

void catchSignals(SignalHandler Handler) {
  OnDefaultAction = Handler;
  CatchingPid = sys(SYS_getpid);
  // The kernel drops the signals of a namespace's first process, unless it has a handler.
  store(Caught, CatchingPid == 1 ? CrashSignals : CrashSignals | EndingSignals);
  for (int Signal = 1; Signal < SIGSYS; ++Signal)
    if (isAmong(Caught, Signal))
      catchSignal(Signal);
}

void stopCatchingSignals() {
  uint64_t Signals = __atomic_exchange_n(&Caught, 0, __ATOMIC_RELAXED);
  for (int Signal = 1; Signal < SIGSYS; ++Signal)
    if (struct sigaction Now; isAmong(Signals, Signal) && __sigaction(Signal, nullptr, &Now) == 0 &&
                              Now.sa_sigaction == onSignal)
      __sigaction(Signal, &ProgramsActions[Signal], nullptr);
  wantSignalStacks(false);
}

void lookFirstAtAllFaults() {
  store(LookedAtFirst, maskOf(SIGBUS) | maskOf(SIGSEGV));
  if (load(Caught) != 0)
    standInFrontOf(SIGSEGV);
}

void keepCatchingSignalsInChild() {
  CatchingPid = sys(SYS_getpid);
  if (CatchingPid == 1 && Caught != 0) {
    stopCatchingSignals();
    catchSignals(OnDefaultAction);
  }
}

void noteNewAction(int Signal) {
  if (isAmong(load(Caught), Signal) && sys(SYS_getpid) == CatchingPid)
    callLibc([&] { catchSignal(Signal); });
}

void hideHandler(int Signal, struct sigaction &Reported) {
  if (Reported.sa_sigaction == onSignal)
    Reported = ProgramsActions[Signal];
}

sighandler_t hideHandler(int Signal, sighandler_t Reported) {
  bool IsOwn = reinterpret_cast<uintptr_t>(Reported) == reinterpret_cast<uintptr_t>(&onSignal);
  return IsOwn ? ProgramsActions[Signal].sa_handler : Reported;
}

void keepFaultsOpen(sigset_t &Blocked) {
  if (load(Caught) != 0 && blocksAll(Blocked))
    bitsOf(Blocked) &= ~maskOf(SIGBUS);
}

void hideOpenFaults(sigset_t &Blocked) {
  if (OnDefaultAction && blocksAll(Blocked))
    bitsOf(Blocked) |= maskOf(SIGBUS);
}

} // namespace tally::rt
