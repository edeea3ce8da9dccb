// See sample_signal.h.

#include "rt/process/sample_signal.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/light/moved_fibers.h"
#include "rt/os/descriptors.h"
#include "rt/os/kernel_text.h"
#include "rt/process/signal_actions.h"
#include "rt/process/signal_frames.h"
#include "rt/process/stand_ins.h"
#include "rt/process/stillness.h"
#include "rt/samples/cpu_timers.h"
#include "rt/samples/records.h"
#include "rt/store/settings.h"

namespace tally::rt {
namespace {

using layout::NoSamples;
using namespace std::string_view_literals;

constexpr KernelSignalAction Ignoring = {1, 0, 0, 0};

bool IsBorrowed;
/// What Tally's handler stands in front of.
KernelSignalAction Displaced;

bool isSampling() { return load(IsBorrowed) && !cpuTimersAreStopped(); }

void stopSampling(NoSamples Reason) {
  if (!isSampling())
    return;
  stopAllCpuTimers();
  if (Canary.IsOwnProcess)
    noteObstacle(Reason);
  wantSignalStacksForSamples(false);
}

/// libc's sigaction refuses this signal.
KernelSignalAction exchangeAction(const KernelSignalAction *New) {
  KernelSignalAction Old = {};
  sys(SYS_rt_sigaction, SampleSignal, New, &Old, sizeof(Old.Mask));
  return Old;
}

bool hasHandler(const KernelSignalAction &Action) { return Action.Handler > Ignoring.Handler; }

/// Another handler may pass signals on to Tally's, which must then not pass them back.
bool isLibcsAction(const KernelSignalAction &Action) {
  constexpr uint64_t Flags = SA_SIGINFO | SA_RESTART;
  return hasHandler(Action) && (Action.Flags & Flags) == Flags && Action.Mask == 0;
}

stack_t readSignalStack() {
  stack_t Stack = NoSignalStack;
  sys(SYS_sigaltstack, nullptr, &Stack);
  return Stack;
}

/// For a thread that was there before the runtime, in the handler of its invitation.
void adoptThread(ucontext_t &Context) {
  if (!isSampling() || ThisThread)
    return;
  currentThread();
  // The handler's return would take the lent stack away.
  if (stack_t Lent = lentSignalStack(); isInUse(Lent))
    Context.uc_stack = Lent;
}

/// A library such as OpenBLAS starts its threads as it is loaded, which may be before the runtime.
void inviteEarlierThreads() {
  if (countThreads() <= 1)
    return;
  long Own = sys(SYS_gettid);
  forEachInFolder("/proc/self/task", [Own](long /*Folder*/, std::string_view Name) {
    if (auto Tid = static_cast<int>(takeNumber(Name)); Tid != 0 && Tid != Own)
      inviteThread(Tid);
  });
}

/// A profile that is lost in the middle of a sample leads to null pointers, whose faults must reach
/// Tally's handler. The mask is put back as the sample's own handler returns.
void openFaultsForSample(ucontext_t &Interrupted) {
  if ((bitsOf(Interrupted.uc_sigmask) & maskOf(SIGSEGV)) == 0 || !isCaught(SIGSEGV))
    return;
  uint64_t Pending = 0;
  if (sys(SYS_rt_sigpending, &Pending, sizeof(Pending)) == 0 && (Pending & maskOf(SIGSEGV)) == 0)
    changeMask(SIG_UNBLOCK, maskOf(SIGSEGV));
}

void onSample(const ucontext_t &Interrupted) {
  // A CPU timer of the program's fires on the same tick, and its handler must not get the sample.
  const ucontext_t *Below = contextBelow(Interrupted);
  takeSample(Below ? *Below : Interrupted);
  if (!isSampling() || standsStill())
    return;
  checkForMovedFiber(Interrupted);
  reviveWatcher();
}

void onSampleSignal(int Signal, siginfo_t *Info, void *Context) {
  auto &Interrupted = *static_cast<ucontext_t *>(Context);
  if (isFromCpuTimer(*Info)) {
    // Without cgo, Go's runtime replaces them a moment before it takes the signal.
    if (hasLostThreadLocals(*Info))
      return stopSampling(NoSamples::SignalIsTaken);
    openFaultsForSample(Interrupted);
    return acceptInvitation(*Info) ? adoptThread(Interrupted) : onSample(Interrupted);
  }
  if (uintptr_t Handler = load(Displaced.Handler); Handler == 0)
    dieOf(Signal);
  else if (Handler != Ignoring.Handler)
    reinterpret_cast<SignalHandler>(Handler)(Signal, Info, Context);
}

bool isOwn(const KernelSignalAction &Action) {
  return Action.Handler == reinterpret_cast<uintptr_t>(&onSampleSignal);
}

/// Displaced is set first, since libc may send its signal at any moment, and waits for an answer.
void standInFrontOf(const KernelSignalAction &Action) {
  constexpr uint64_t HasRestorer = 0x04000000;
  KernelSignalAction Own = {reinterpret_cast<uintptr_t>(&onSampleSignal),
                            SA_SIGINFO | SA_ONSTACK | SA_RESTART | HasRestorer,
                            reinterpret_cast<uintptr_t>(&tallySignalReturn),
                            SignalsBlocked::AllButFaults};
  Displaced = Action;
  // Another thread may have come between.
  if (KernelSignalAction Old = exchangeAction(&Own); !isOwn(Old) && Old.Handler != Action.Handler)
    exchangeAction(&Old);
}

/// Also true for gdbserver, cuda-gdb and their like.
bool isUnderGdb() {
  char Room[512];
  std::string_view Status = readFile("/proc/self/status", Room, sizeof(Room));
  uint64_t Tracer = 0;
  while (!Status.empty())
    readField(takeUntil(Status, '\n'), "TracerPid:"sv, Tracer);
  Buffer<64> Path;
  Path << "/proc/" << Tracer << "/cmdline";
  std::string_view Command = Tracer != 0 ? readFile(Path.chars(), Room, sizeof(Room)) : ""sv;
  return contains(baseName(takeUntil(Command, '\0')), "gdb"sv);
}

/// gdb lets this signal pass only where it has found libc's library for debugging threads.
bool mustSpareDebugger() { return TheSettings.Samples == Wish::Auto && isUnderGdb(); }

NoSamples findObstacle(const KernelSignalAction &Action) {
  if (NoSamples Obstacle = findObstacleToTimers(); Obstacle != NoSamples::None)
    return Obstacle;
  if (!signalActionsAreHidden())
    return NoSamples::SignalsAreInterposed;
  if (hasHandler(Action) && !isLibcsAction(Action))
    return NoSamples::SignalIsTaken;
  return mustSpareDebugger() ? NoSamples::Debugger : NoSamples::None;
}

} // namespace

void borrowSampleSignal() {
  if (!TheSampling)
    return;
  KernelSignalAction Now = exchangeAction(nullptr);
  if (NoSamples Obstacle = findObstacle(Now); Obstacle != NoSamples::None)
    return noteObstacle(Obstacle);
  standInFrontOf(Now);
  store(IsBorrowed, true);
  wantSignalStacksForSamples(true);
  inviteEarlierThreads();
}

void returnSampleSignal(NoSamples Reason) {
  if (!load(IsBorrowed))
    return;
  stopSampling(Reason);
  waitForSampleHandlers();
  store(IsBorrowed, false);
  KernelSignalAction Now = exchangeAction(nullptr);
  KernelSignalAction Back = isOwn(Now) ? Displaced : Now;
  // This drops the samples that are on their way, where they could meet the default action.
  if (Reason == NoSamples::SignalIsTaken || !hasHandler(Back))
    exchangeAction(&Ignoring);
  exchangeAction(&Back);
}

void checkSampleSignal() {
  if (!isSampling())
    return;
  KernelSignalAction Now = exchangeAction(nullptr);
  if (isLibcsAction(Now) && (!hasHandler(Displaced) || Now.Handler == Displaced.Handler))
    standInFrontOf(Now);
  else if (!isOwn(Now))
    stopSampling(NoSamples::SignalIsTaken);
}

void checkForDebugger() {
  if (isSampling() && mustSpareDebugger())
    stopSampling(NoSamples::Debugger);
}

bool checkStackForSamples() {
  if (!isSampling() || isLentSignalStack(readSignalStack().ss_sp))
    return true;
  stopCpuTimer();
  noteObstacle(NoSamples::NoTimers);
  return false;
}

void sampleThisThread() {
  layout::Thread *Me = ThisThread;
  if (!hasHandler(Displaced))
    checkSampleSignal();
  if (!Me || !isSampling() || !TheSampling)
    return;
  lendSignalStack();
  if (!checkStackForSamples())
    return;
  // The thread may have inherited a mask that was set by a raw system call.
  changeMask(SIG_UNBLOCK, SampleBit);
  startCpuTimer(*Me);
}

bool suspendSamples() {
  if (!isSampling() || !ownsProfile())
    return false;
  stopCpuTimer();
  return true;
}

void resumeSamples() {
  if (ownsProfile() && ThisThread && load(ThisThread->HasEnded) == 0)
    sampleThisThread();
}

void postponeSample() {
  if (!load(IsBorrowed) || (changeMask(SIG_BLOCK, 0) & SampleBit) == 0)
    return;
  restartCpuTimer();
  uint64_t Wanted = SampleBit;
  timespec AtOnce = {0, 0};
  siginfo_t Info;
  while (sys(SYS_rt_sigtimedwait, &Wanted, &Info, &AtOnce, sizeof(Wanted)) == SampleSignal)
    if (!isFromCpuTimer(Info)) {
      sys(SYS_rt_tgsigqueueinfo, sys(SYS_getpid), sys(SYS_gettid), SampleSignal, &Info);
      return;
    }
}

} // namespace tally::rt
