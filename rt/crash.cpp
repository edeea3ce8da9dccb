// See crash.h.

#include "rt/crash.h"

#include "rt/clock.h"
#include "rt/heap/report.h"
#include "rt/mapping.h"
#include "rt/memory/sampler.h"
#include "rt/print/crash_report.h"
#include "rt/process.h"
#include "rt/settings.h"
#include "rt/signal_stacks.h"
#include "rt/system.h"

#include <csignal>
#include <ucontext.h>

// Sanitizers and programs put their own function in the place of sigaction, but not of this name.
extern "C" int __sigaction(int, const struct sigaction *, struct sigaction *);

namespace tally::rt {
namespace {

/// Signals such as SIGINT are left alone: libraries take them only while they have no handler.
constexpr int CrashSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

using Handler = void (*)(int, siginfo_t *, void *);

/// Whether going back to the instruction raises the signal again.
bool isFault(int Signal, const siginfo_t &Info) {
  return Signal != SIGABRT && Signal != SIGTRAP && Info.si_code > 0 && Info.si_code != SI_KERNEL &&
         (Signal != SIGBUS || Info.si_code != BUS_MCEERR_AO);
}

/// Either a push has met the end of the stack, or a large frame has taken the pointer past it.
bool isStackOverflow(const siginfo_t &Info, const ucontext_t &Context) {
  uintptr_t Stack = stackPointerIn(Context) & ~uintptr_t{7};
  auto Address = reinterpret_cast<uintptr_t>(Info.si_addr);
  return Address < Stack ? Stack - Address <= ReachBelowStack
                         : !isReadable(reinterpret_cast<void *>(Stack));
}

/// The first thread to crash has the word. Any other waits for it to end the process.
bool isFirstToCrash() {
  constexpr uint64_t LongestWaitNs = 10'000'000'000;
  static constexpr timespec Pause = {0, 10'000'000};
  static long First;
  long Tid = sys(SYS_gettid);
  if (replace(First, 0, Tid))
    return true;
  for (uint64_t Began = monotonicNs(); load(First) != Tid && monotonicNs() - Began < LongestWaitNs;)
    sys(SYS_nanosleep, &Pause, nullptr);
  return false;
}

void recordCrash(Crash Cause) {
  store(TheHeader->Signal, Cause.Signal);
  store(TheHeader->Ended, layout::Ending::Signal);
  if (Cause.Signal == SIGABRT)
    reportUncaughtBadAlloc();
  noteLastWords();
  runOnSpareStack([](void *Same) { printCrashReport(*static_cast<Crash *>(Same)); }, &Cause);
  sampleMemory();
}

void onCrash(int Signal, siginfo_t *Info, void *Context) {
  SignalsBlocked Blocked;
  // Not through libc, as this may be a small signal stack.
  KernelSignalAction Action = {};
  sys(SYS_rt_sigaction, Signal, nullptr, &Action, sizeof(Action.Mask));
  // A handler that passes the signal on to this one may pass nothing else.
  bool HasInfo =
      Action.Handler == reinterpret_cast<uintptr_t>(&onCrash) && (Action.Flags & SA_SIGINFO) != 0;
  bool IsFault = HasInfo && isFault(Signal, *Info);
  if (ownsProfile() && isFirstToCrash())
    recordCrash({Signal, IsFault,
                 IsFault && Signal == SIGSEGV &&
                     isStackOverflow(*Info, *static_cast<ucontext_t *>(Context)),
                 IsFault ? reinterpret_cast<uintptr_t>(Info->si_addr) : 0});
  static constexpr KernelSignalAction Default = {};
  sys(SYS_rt_sigaction, Signal, &Default, nullptr, sizeof(Default.Mask));
  // Either way it comes once the handler has returned, so a core dump shows the crash itself.
  if (!IsFault)
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), Signal);
}

/// Null stands for the default action.
void replaceHandlers(Handler Expected, Handler Desired) {
  struct sigaction New;
  New.sa_sigaction = Desired;
  New.sa_flags = Desired ? SA_SIGINFO | SA_ONSTACK : 0;
  New.sa_restorer = nullptr;
  Desired ? sigfillset(&New.sa_mask) : sigemptyset(&New.sa_mask);
  for (int Signal : CrashSignals) {
    struct sigaction Old;
    if (__sigaction(Signal, nullptr, &Old) != 0 || Old.sa_sigaction != Expected)
      continue;
    // Another thread may have come between.
    if (__sigaction(Signal, &New, &Old) == 0 && Old.sa_sigaction != Expected)
      __sigaction(Signal, &Old, nullptr);
  }
}

} // namespace

void catchCrashes() {
  if (TheSettings.IsPrivileged)
    return;
  replaceHandlers(nullptr, onCrash);
  struct sigaction OnFault;
  wantSignalStacks(__sigaction(SIGSEGV, nullptr, &OnFault) == 0 && OnFault.sa_sigaction == onCrash);
  lendSignalStack();
}

void stopCatchingCrashes() {
  replaceHandlers(onCrash, nullptr);
  takeSignalStackBack();
}

} // namespace tally::rt
