// See signal_actions.h.

#include "rt/process/signal_actions.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/os/environment.h"
#include "rt/os/system.h"
#include "rt/process/lost_profile.h"
#include "rt/process/open_signals.h"
#include "rt/process/signal_frames.h"
#include "rt/process/stillness.h"

#include <utility>

// Sanitizers and programs put their own function in the place of sigaction, but not of this name.
extern "C" int __sigaction(int, const struct sigaction *, struct sigaction *);

namespace tally::rt {
namespace {

constexpr uint64_t CrashSignals = maskOf(SIGSEGV) | maskOf(SIGBUS) | maskOf(SIGILL) |
                                  maskOf(SIGFPE) | maskOf(SIGABRT) | maskOf(SIGTRAP);
constexpr uint64_t EndingSignals =
    maskOf(SIGTERM) | maskOf(SIGINT) | maskOf(SIGHUP) | maskOf(SIGPIPE);
/// Those that a lost profile can raise.
constexpr uint64_t MemoryFaults = maskOf(SIGSEGV) | maskOf(SIGBUS);

uint64_t Caught;
/// The child of vfork has actions of its own, but shares this memory.
long CatchingPid;
/// False once the program may be in a sandbox.
bool MaySetMasks = true;
SignalHandler OnDefaultAction;
struct sigaction ProgramsActions[NSIG];
uint32_t ActionsLock;

bool isAmong(uint64_t Signals, int Signal) {
  return Signal > 0 && Signal < NSIG && (Signals & maskOf(Signal)) != 0;
}

bool isForOneUse(const struct sigaction &Action) { return (Action.sa_flags & SA_RESETHAND) != 0; }

/// A handler that gets over faults, as a virtual machine's does, stays and leaves SIGABRT alone.
bool isCrashHandler(const struct sigaction &Action) {
  return isForOneUse(Action) || Action.sa_handler == ProgramsActions[SIGABRT].sa_handler;
}

/// Tally's action for SIGBUS blocks more than the program's, whose handler must not notice.
[[gnu::noinline]] void setMaskOfBusHandler(struct sigaction &Action, ucontext_t &Context) {
  uint64_t Own = (Action.sa_flags & SA_NODEFER) == 0 ? maskOf(SIGBUS) : 0;
  changeMask(SIG_SETMASK, bitsOf(Context.uc_sigmask) | bitsOf(Action.sa_mask) | Own);
}

void passOn(int Signal, siginfo_t *Info, void *Context, bool AreKnown) {
  struct sigaction &Programs = ProgramsActions[Signal];
  SignalHandler Handler = Programs.sa_sigaction;
  if (!Handler)
    return OnDefaultAction(Signal, AreKnown ? Info : nullptr, AreKnown ? Context : nullptr);
  if (AreKnown && Signal == SIGBUS)
    setMaskOfBusHandler(Programs, *static_cast<ucontext_t *>(Context));
  bool IsOnCovered = AreKnown && showCoveredStack(*static_cast<ucontext_t *>(Context));
  bool IsForCrash = isAmong(CrashSignals, Signal) && isCrashHandler(Programs);
  // This is a jump, so the handler has all of its stack.
  if (!IsForCrash && !IsOnCovered)
    return Handler(Signal, Info, Context);
  if (IsForCrash && isForOneUse(Programs))
    Programs.sa_handler = SIG_DFL;
  if (IsForCrash)
    standStill();
  Handler(Signal, Info, Context);
  if (IsOnCovered)
    hideCoveredStack(*static_cast<ucontext_t *>(Context));
  if (IsForCrash)
    carryOn();
}

/// The signal should have stayed pending, or gone to another thread.
void sendAgain(const siginfo_t &Info, ucontext_t &Context) {
  bitsOf(Context.uc_sigmask) |= maskOf(Info.si_signo);
  changeMask(SIG_BLOCK, maskOf(Info.si_signo));
  if (Info.si_code == SI_TKILL)
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), Info.si_signo);
  // Only the main thread may pass on the sender of a plain kill.
  else if (sys(SYS_rt_sigqueueinfo, sys(SYS_getpid), Info.si_signo, &Info) != 0)
    sys(SYS_kill, sys(SYS_getpid), Info.si_signo);
}

[[gnu::noinline]] bool isInFrontOf(int Signal) {
  KernelSignalAction Installed = {};
  return sys(SYS_rt_sigaction, Signal, nullptr, &Installed, sizeof(Installed.Mask)) != 0 ||
         Installed.Handler == reinterpret_cast<uintptr_t>(&tallySignalEntry);
}

/// Deals with a memory fault's signal if it has come only because of Tally, and says whether so.
[[gnu::noinline]] bool intercept(const siginfo_t &Info, ucontext_t &Context) {
  bool WasSent = Info.si_code <= 0;
  if (!WasSent && recoverFromLostProfile(Info, Context))
    return true;
  // No handler of the program's can run on the watcher, and its faults are not the program's.
  if (isOnWatcher()) {
    WasSent ? sendAgain(Info, Context) : abandonWatcher();
    return true;
  }
  if (!WasSent || Info.si_signo != SIGBUS || load(SystemCallsAreForbidden) ||
      !holdsFaultsOpen(bitsOf(Context.uc_sigmask)))
    return false;
  sendAgain(Info, Context);
  return true;
}

/// A handler that has learnt of Tally's by a raw system call may pass it nothing but the signal.
bool argumentsAreKnown(int Signal, const char *Frame, const void *Context) {
  return (!isAmong(CrashSignals, Signal) && isKernelsFrame(Frame, Context)) || isInFrontOf(Signal);
}

/// Returns whether the signal has Tally's handler.
bool standInFrontOf(int Signal) {
  struct sigaction Now;
  if (__sigaction(Signal, nullptr, &Now) != 0 || Now.sa_sigaction == tallySignalEntry)
    return Now.sa_sigaction == tallySignalEntry;
  hideHandler(Signal, Now);
  bool IsDefault = Now.sa_handler == SIG_DFL;
  bool IsCrash = isAmong(CrashSignals, Signal);
  if (!(isCaught(Signal) && (IsDefault || (IsCrash && Now.sa_handler != SIG_IGN))) &&
      !asksForAlternateStack(Now))
    return false;
  if (Signal == SIGPIPE && areActionsOfGo(ProgramsActions[SIGSEGV], Now))
    noteHandlerOfGo(Now.sa_handler);
  ProgramsActions[Signal] = Now;
  struct sigaction Own = Now;
  Own.sa_sigaction = tallySignalEntry;
  Own.sa_flags =
      SA_SIGINFO | (IsDefault ? SA_ONSTACK : Now.sa_flags & ~(IsCrash ? SA_RESETHAND : 0));
  if (IsDefault)
    bitsOf(Own.sa_mask) = SignalsBlocked::AllButFaults;
  // A handler that started on top of this one would meet a lost profile with SIGBUS blocked.
  else if (Signal == SIGBUS && MaySetMasks)
    bitsOf(Own.sa_mask) |= SignalsBlocked::AllButFaults;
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

/// Gives the program's actions back to the kernel.
void giveBack(uint64_t Signals) {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (struct sigaction Now; isAmong(Signals, Signal) && __sigaction(Signal, nullptr, &Now) == 0 &&
                              Now.sa_sigaction == tallySignalEntry)
      __sigaction(Signal, &ProgramsActions[Signal], nullptr);
}

void stopCatching(uint64_t Signals) {
  giveBack(__atomic_fetch_and(&Caught, ~Signals, __ATOMIC_RELAXED) & Signals);
}

/// False in the child of vfork, and where system calls are forbidden.
bool mayChangeActions() { return sys(SYS_getpid) == CatchingPid; }

} // namespace

void catchSignals(SignalHandler Handler) {
  OnDefaultAction = Handler;
  if (isUnderValgrind())
    leaveFramesOnLentStacks();
  CatchingPid = sys(SYS_getpid);
  // The kernel drops the signals of a namespace's first process, unless it has a handler.
  store(Caught, CatchingPid == 1 ? CrashSignals : CrashSignals | EndingSignals);
  // A sandbox that has failed leaves SIGBUS with an action that blocks too little.
  if (!std::exchange(MaySetMasks, true))
    giveBack(maskOf(SIGBUS));
  for (int Signal = 1; Signal < NSIG; ++Signal)
    catchSignal(Signal);
}

bool isCaught(int Signal) { return isAmong(load(Caught), Signal); }

void catchOnlyMemoryFaults() {
  uint64_t Kept = MemoryFaults;
  // Such an action changes as its signal comes, which would take a system call.
  for (int Signal : {SIGSEGV, SIGBUS})
    if (isForOneUse(ProgramsActions[Signal]))
      Kept &= ~maskOf(Signal);
  stopCatching(~Kept);
  MaySetMasks = false;
  if (isCaught(SIGBUS) && ProgramsActions[SIGBUS].sa_handler != SIG_DFL) {
    giveBack(maskOf(SIGBUS));
    catchSignal(SIGBUS);
  }
  wantSignalStacks(false);
  uncoverSignalStack();
}

void keepCatchingSignalsInChild() {
  forgetStillnessInChild();
  ActionsLock = 0;
  CatchingPid = sys(SYS_getpid);
  if (CatchingPid == 1)
    stopCatching(EndingSignals);
}

void stepAsideForVfork() {
  if (mayChangeActions())
    callLibc([] { giveBack(load(Caught) & EndingSignals); });
}

void stepBackAfterVfork() {
  for (int Signal : {SIGTERM, SIGINT, SIGHUP, SIGPIPE})
    noteNewAction(Signal);
}

std::optional<Locked> lockAction(int Signal, bool AsksForAlternateStack) {
  if (!isAmong(UINT64_MAX, Signal) ||
      !(AsksForAlternateStack || asksForAlternateStack(ProgramsActions[Signal])) ||
      !mayChangeActions())
    return std::nullopt;
  return std::optional<Locked>(std::in_place, ActionsLock);
}

void noteNewAction(int Signal, bool AsksForAlternateStack) {
  if (!(isCaught(Signal) || AsksForAlternateStack))
    return;
  // No handler of Tally's will stand in front of this one, to move it.
  if (!mayChangeActions())
    return AsksForAlternateStack ? uncoverSignalStack() : void();
  callLibc([&] { catchSignal(Signal); });
  // A program that makes ready for another crash has got over the last, maybe by a longjmp.
  if (isAmong(CrashSignals, Signal) && ProgramsActions[Signal].sa_handler != SIG_DFL)
    carryOn();
}

void hideHandler(int Signal, struct sigaction &Reported) {
  const struct sigaction &Programs = ProgramsActions[Signal];
  // The kernel keeps the rest of an action that was for one use.
  bool WasUsed = Reported.sa_handler == SIG_DFL && isForOneUse(Reported) &&
                 (Reported.sa_flags & SA_ONSTACK) != 0 && asksForAlternateStack(Programs);
  if (Reported.sa_sigaction != tallySignalEntry && !WasUsed)
    return;
  // siginterrupt() changes this flag behind the stand-ins' back.
  int Restarts = (Programs.sa_handler != SIG_DFL ? Reported : Programs).sa_flags & SA_RESTART;
  Reported = Programs;
  Reported.sa_flags = (Reported.sa_flags & ~SA_RESTART) | Restarts;
  if (WasUsed)
    Reported.sa_handler = SIG_DFL;
}

sighandler_t hideHandler(int Signal, sighandler_t Reported) {
  bool IsOwn =
      reinterpret_cast<uintptr_t>(Reported) == reinterpret_cast<uintptr_t>(&tallySignalEntry);
  return IsOwn ? ProgramsActions[Signal].sa_handler : Reported;
}

extern "C" intptr_t tallyPlaceSignalFrame(int Signal, siginfo_t * /*Info*/, void *Context,
                                          char *Frame) {
  struct sigaction &Programs = ProgramsActions[Signal];
  if (!asksForAlternateStack(Programs) || !isKernelsFrame(Frame, Context))
    return 0;
  intptr_t Distance =
      distanceToOwnPlace(Programs.sa_handler, Frame, *static_cast<ucontext_t *>(Context));
  if (Distance == 0 || !argumentsAreKnown(Signal, Frame, Context))
    return 0;
  // After a stack overflow the kernel would find no room for the handler, and do the same.
  if (Signal == SIGSEGV && !hasRoomForFrame(Frame, Distance)) {
    Programs.sa_handler = SIG_DFL;
    return 0;
  }
  copyFrame(Frame, Distance, Context);
  return Distance;
}

extern "C" void tallyOnSignal(int Signal, siginfo_t *Info, void *Context, char *Frame) {
  bool AreKnown = argumentsAreKnown(Signal, Frame, Context);
  if (!AreKnown || !isAmong(MemoryFaults, Signal) ||
      !intercept(*Info, *static_cast<ucontext_t *>(Context)))
    passOn(Signal, Info, Context, AreKnown);
}

} // namespace tally::rt
