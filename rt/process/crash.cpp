// See crash.h.

#include "rt/process/crash.h"

#include "rt/calls/clock.h"
#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/memory/sampler.h"
#include "rt/os/system.h"
#include "rt/print/crash_report.h"
#include "rt/print/heap.h"
#include "rt/process/lost_profile.h"
#include "rt/process/process.h"
#include "rt/process/sandbox.h"
#include "rt/samples/cpu_timers.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"

#include <csignal>
#include <ucontext.h>

namespace tally::rt {
namespace {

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

void recordEnding(int Signal) {
  store(TheHeader->Signal, Signal);
  store(TheHeader->Ended, layout::Ending::Signal);
}

/// The handler may be on a small stack of the program's, most of which is used up.
void recordCrash(Crash Cause, bool WasSent) {
  // A signal that another process has sent may come to any thread.
  if (ThisThread && !WasSent)
    store(ThisThread->HasCrashed, 1);
  recordEnding(Cause.Signal);
  bool HadRoom = runOnSpareStack([&] {
    if (Cause.Signal == SIGABRT)
      reportUncaughtBadAlloc();
    noteLastWords();
    printCrashReport(Cause);
    sampleMemory();
    endLiveCopy();
  });
  if (!HadRoom)
    noteLiveThreads();
}

} // namespace

void onFatalSignal(int Signal, siginfo_t *Info, void *Context) {
  if (load(SystemCallsAreForbidden)) {
    if (Canary.IsOwnProcess) {
      recordEnding(Signal);
      noteLiveThreads();
    }
    return dieInSandbox(Signal);
  }
  if (Signal == SIGTERM || Signal == SIGINT || Signal == SIGHUP || Signal == SIGPIPE) {
    if (ownsProfile() && isProfileIntact() && load(TheHeader->Ended) != layout::Ending::Signal) {
      recordEnding(Signal);
      runOnSpareStack([] {
        noteLastWords();
        endLiveCopy();
      });
    }
    return dieOf(Signal);
  }
  SignalsBlocked Blocked(UINT64_MAX);
  bool IsFault = Info && isFault(Signal, *Info);
  if (ownsProfile() && isFirstToCrash() && isProfileIntact()) {
    // Where the thread has no nodes, only its stack says where it has crashed.
    bool HasFullProbes = !ThisThread || load(ThisThread->NewestNode) != ThisThread->Root;
    if (Context && !HasFullProbes)
      takeSample(*static_cast<ucontext_t *>(Context));
    recordCrash({Signal, IsFault,
                 IsFault && Signal == SIGSEGV &&
                     isStackOverflow(*Info, *static_cast<ucontext_t *>(Context)),
                 IsFault ? reinterpret_cast<uintptr_t>(Info->si_addr) : 0, HasFullProbes},
                Info && Info->si_code == SI_USER);
  }
  static constexpr KernelSignalAction Default = {};
  sys(SYS_rt_sigaction, Signal, &Default, nullptr, sizeof(Default.Mask));
  // Either way it comes once the handler has returned, so a core dump shows the crash itself.
  if (!IsFault)
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), Signal);
}

} // namespace tally::rt
