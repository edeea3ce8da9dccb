// See crash.h.

#include "rt/crash.h"

#include "rt/heap/report.h"
#include "rt/mapping.h"
#include "rt/memory/sampler.h"
#include "rt/process.h"
#include "rt/system.h"

#include <csignal>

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

void onCrash(int Signal, siginfo_t *Info, void * /*Context*/) {
  if (ownsProfile()) {
    store(TheHeader->Signal, Signal);
    store(TheHeader->Ended, layout::Ending::Signal);
    if (Signal == SIGABRT)
      reportUncaughtBadAlloc();
    noteLastWords();
    sampleMemory();
  }
  // Not through libc, as this may be a small signal stack.
  static constexpr KernelSignalAction Default = {};
  KernelSignalAction Old = Default;
  sys(SYS_rt_sigaction, Signal, &Default, &Old, sizeof(Old.Mask));
  // A handler that passes the signal on to this one may pass nothing else.
  bool HasInfo =
      Old.Handler == reinterpret_cast<uintptr_t>(&onCrash) && (Old.Flags & SA_SIGINFO) != 0;
  // Either way it comes once the handler has returned, so a core dump shows the crash itself.
  if (!HasInfo || !isFault(Signal, *Info))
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
  if (!profilePath().empty())
    replaceHandlers(nullptr, onCrash);
}

void stopCatchingCrashes() { replaceHandlers(onCrash, nullptr); }

} // namespace tally::rt
