// See sample_signal.h.

#include "rt/process/sample_signal.h"

#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/os/descriptors.h"
#include "rt/os/kernel_text.h"
#include "rt/os/single_threaded.h"
#include "rt/process/held_signal.h"
#include "rt/process/signal_actions.h"
#include "rt/process/stand_ins.h"
#include "rt/samples/cpu_timers.h"
#include "rt/samples/records.h"

#include <algorithm>
#include <fcntl.h>
#include <ucontext.h>

// Sanitizers and programs put their own function in the place of sigaction, but not of this name.
extern "C" int __sigaction(int, const struct sigaction *, struct sigaction *);

namespace tally::rt {
namespace {

using layout::NoSamples;
using namespace std::string_view_literals;

/// Whether the handler is kept in front of the program's action. It stays there after the program
/// has taken the signal back, for the sake of threads that still hold it open.
bool IsBorrowed;
struct sigaction ProgramsAction;

void stopSampling(NoSamples Reason) {
  if (!isSampling())
    return;
  stopAllCpuTimers();
  if (Canary.IsOwnProcess)
    noteObstacle(Reason);
  wantSignalStacksForSamples(false);
}

/// The child of vfork shares this memory, but has actions and a mask of its own, and no timer.
void giveWay() {
  if (!ownsProfile())
    return;
  stopSampling(NoSamples::SignalIsTaken);
  if (isHeldIn(readMask()))
    changeMask(SIG_BLOCK, sampleBit());
  endHold();
}

/// The signal should have stayed pending, or gone to another thread.
void sendAgain(siginfo_t &Info, ucontext_t &Context) {
  stopSampling(NoSamples::SignalIsTaken);
  endHold();
  bitsOf(Context.uc_sigmask) |= sampleBit();
  changeMask(SIG_BLOCK, sampleBit());
  long Pid = sys(SYS_getpid);
  if (Info.si_code == SI_TKILL)
    sys(SYS_rt_tgsigqueueinfo, Pid, sys(SYS_gettid), SampleSignal, &Info);
  // Only the main thread may say that another process has sent a signal.
  else if (sys(SYS_rt_sigqueueinfo, Pid, SampleSignal, &Info) != 0)
    sys(SYS_kill, Pid, SampleSignal);
}

stack_t readSignalStack() {
  stack_t Stack = {nullptr, SS_DISABLE, 0};
  sys(SYS_sigaltstack, nullptr, &Stack);
  return Stack;
}

/// For a thread that was there before the runtime, in the handler of its invitation.
void adoptThread(ucontext_t &Context) {
  if (!isSampling() || ThisThread)
    return;
  currentThread();
  // The handler's mask is not the thread's, and its return would take the lent stack away.
  endHold();
  stack_t Stack = readSignalStack();
  if (isLentSignalStack(Stack.ss_sp))
    Context.uc_stack = {Stack.ss_sp, 0, Stack.ss_size};
}

/// libc blocks every signal, even its own two, only in a thread that has yet to start. That will
/// then have the mask of the thread that made it, which is most likely this one.
bool mayBlockSampleSignal(int Tid) {
  constexpr uint64_t LibcsOwn = maskOf(SIGSYS + 1);
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Tid) << "/status";
  KernelText Status(Path.chars());
  for (std::string_view Line; Status.nextLine(Line);)
    if (same(takeUntil(Line, '\t'), "SigBlk:"sv)) {
      uint64_t Mask = parseHex(Line);
      return (((Mask & LibcsOwn) != 0 ? readMask() : Mask) & sampleBit()) != 0;
    }
  return true;
}

/// A library such as OpenBLAS starts its threads as it is loaded, which may be before the runtime.
void inviteEarlierThreads() {
  if (countThreads() <= 1)
    return;
  long Own = sys(SYS_gettid);
  forEachInFolder("/proc/self/task", [Own](long /*Folder*/, std::string_view Name) {
    auto Tid = static_cast<int>(takeNumber(Name));
    if (Tid != 0 && Tid != Own && !mayBlockSampleSignal(Tid))
      inviteThread(Tid);
  });
}

void onSampleSignal(int Signal, siginfo_t *Info, void *Context);

bool isOwn(sighandler_t Handler) {
  return reinterpret_cast<uintptr_t>(Handler) == reinterpret_cast<uintptr_t>(&onSampleSignal);
}

bool isInFront() {
  KernelSignalAction Installed = {};
  return sys(SYS_rt_sigaction, SampleSignal, nullptr, &Installed, sizeof(Installed.Mask)) != 0 ||
         isOwn(hideHandler(SampleSignal, reinterpret_cast<sighandler_t>(Installed.Handler)));
}

void standInFront() {
  struct sigaction Now;
  if (__sigaction(SampleSignal, nullptr, &Now) != 0 ||
      isOwn(hideHandler(SampleSignal, Now.sa_handler)))
    return;
  if (Now.sa_handler != SIG_DFL)
    stopSampling(NoSamples::SignalIsTaken);
  if (Now.sa_handler == SIG_IGN)
    return;
  ProgramsAction = Now;
  Now.sa_flags = SA_SIGINFO | (Now.sa_handler == SIG_DFL ? SA_ONSTACK | SA_RESTART
                                                         : Now.sa_flags & ~SA_RESETHAND);
  if (Now.sa_handler == SIG_DFL)
    bitsOf(Now.sa_mask) = SignalsBlocked::AllButFaults;
  Now.sa_sigaction = onSampleSignal;
  __sigaction(SampleSignal, &Now, nullptr);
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

void onSampleSignal(int Signal, siginfo_t *Info, void *Context) {
  // A handler that has learnt of this one by a raw system call may pass it nothing but the signal.
  if (!isInFront())
    return stopSampling(NoSamples::SignalIsTaken);
  auto &Interrupted = *static_cast<ucontext_t *>(Context);
  if (isFromCpuTimer(*Info)) {
    openFaultsForSample(Interrupted);
    return acceptInvitation(*Info) ? adoptThread(Interrupted) : takeSample(Interrupted);
  }
  if (isHeldIn(bitsOf(Interrupted.uc_sigmask)))
    return sendAgain(*Info, Interrupted);
  if (ProgramsAction.sa_handler == SIG_DFL)
    return;
  auto *Handler = ProgramsAction.sa_sigaction;
  if ((ProgramsAction.sa_flags & SA_RESETHAND) != 0)
    ProgramsAction.sa_handler = SIG_DFL;
  Handler(Signal, Info, Context);
}

/// A stack of the program's must have room for the kernel's frame. One that is a local variable is
/// often left in place when its function returns, which is harmless only while no signal comes.
bool isFitForSamples(const stack_t &Stack) {
  constexpr size_t Smallest = 8192;
  constexpr uintptr_t WithinFrames = 1 << 20;
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  auto Start = reinterpret_cast<uintptr_t>(Stack.ss_sp);
  if ((Stack.ss_flags & SS_DISABLE) != 0 || Stack.ss_size < Smallest)
    return false;
  // A thread's own storage ends its stack; the first thread's stack is above all else.
  auto Storage = reinterpret_cast<uintptr_t>(&ThisThread);
  return isLentSignalStack(Stack.ss_sp) || Start - Here > std::min(Storage - Here, WithinFrames);
}

/// A terminal sends SIGWINCH whenever its size changes, and a handler would then end a sleep.
bool mayHaveTerminal() {
  constexpr int TerminalField = 7;
  char Room[512];
  std::string_view Line = readFile("/proc/self/stat", Room, sizeof(Room));
  return Line.empty() || statField(Line, TerminalField) != 0;
}

/// Gives SIGURG back, and borrows the only other signal that is harmless. Calls libc.
bool trySpareSignal() {
  uint64_t Mask = readMask();
  bool IsBlocked = (Mask & maskOf(SIGWINCH)) != 0;
  struct sigaction Action;
  if ((IsBlocked && !isWholesale(Mask & ~maskOf(SIGWINCH))) || !isInFront() ||
      __sigaction(SIGWINCH, nullptr, &Action) != 0 || Action.sa_handler != SIG_DFL)
    return false;
  if (mayHaveTerminal()) {
    raiseSamplingFlag(layout::HadTerminal);
    return false;
  }
  stopCpuTimer();
  if (isHeldIn(Mask))
    changeMask(SIG_BLOCK, sampleBit());
  __sigaction(SampleSignal, &ProgramsAction, nullptr);
  store(SampleSignal, SIGWINCH);
  standInFront();
  renewShields();
  endHold();
  holdOpenIfBlocked(Mask);
  startCpuTimer(*ThisThread);
  return true;
}

/// For a program that is about to use the signal, and to block those in Wanted. Returns whether
/// samples go on with another. The masks and timers of other threads would be out of reach.
bool makeWay(uint64_t Wanted) {
  bool HasChanged = false;
  if (SampleSignal == SIGURG && (Wanted & maskOf(SIGWINCH)) == 0 && isSampling() &&
      isSingleThreaded() && hasCpuTimer() && ThisThread && ownsProfile())
    callLibc([&] { HasChanged = trySpareSignal(); });
  if (!HasChanged)
    giveWay();
  return HasChanged;
}

} // namespace

bool isSampling() { return load(IsBorrowed) && !cpuTimersAreStopped(); }

void borrowSampleSignal() {
  if (!TheSampling)
    return;
  NoSamples Obstacle = findObstacleToTimers();
  if (Obstacle == NoSamples::None && !(signalActionsAreHidden() && signalMasksAreHidden()))
    Obstacle = NoSamples::SignalsAreInterposed;
  struct sigaction Now;
  uint64_t Mask = readMask();
  if (Obstacle == NoSamples::None &&
      (__sigaction(SampleSignal, nullptr, &Now) != 0 || Now.sa_handler != SIG_DFL ||
       ((Mask & sampleBit()) != 0 && !isWholesale(Mask))))
    Obstacle = NoSamples::SignalIsTaken;
  if (Obstacle != NoSamples::None)
    return noteObstacle(Obstacle);
  store(IsBorrowed, true);
  inheritCompanions(0);
  wantSignalStacksForSamples(true);
  standInFront();
  inviteEarlierThreads();
}

void returnSampleSignal() {
  if (!load(IsBorrowed))
    return;
  stopSampling(NoSamples::Sandbox);
  if (isInFront())
    __sigaction(SampleSignal, &ProgramsAction, nullptr);
  store(IsBorrowed, false);
  waitForSampleHandlers();
}

void checkSampleSignal() {
  if (isSampling() && !isInFront())
    stopSampling(NoSamples::SignalIsTaken);
}

void sampleThisThread() {
  layout::Thread *Me = ThisThread;
  if (!Me || !isSampling() || !TheSampling)
    return;
  uint64_t Mask = readMask();
  if ((Mask & sampleBit()) != 0 && !isWholesale(Mask))
    return;
  holdOpenIfBlocked(Mask);
  lendSignalStack();
  if (isFitForSamples(readSignalStack()))
    startCpuTimer(*Me);
  else
    noteObstacle(NoSamples::NoTimers);
}

void afterActionCall(int Signal, bool IsSet, struct sigaction *Old) {
  if (Signal != SampleSignal)
    return;
  if (Old && isOwn(Old->sa_handler))
    *Old = ProgramsAction;
  if (IsSet && load(IsBorrowed) && ownsProfile())
    callLibc(standInFront);
}

void beforeHandlerCall(int Signal, sighandler_t New) {
  if (Signal == SampleSignal && New != SIG_DFL && load(IsBorrowed))
    makeWay(0);
}

sighandler_t afterHandlerCall(int Signal, sighandler_t Old) {
  if (Signal != SampleSignal)
    return Old;
  if (isOwn(Old))
    Old = ProgramsAction.sa_handler;
  if (load(IsBorrowed) && ownsProfile())
    callLibc(standInFront);
  return Old;
}

uint64_t beforeMaskCall(int How, sigset_t *Given) {
  uint64_t Before = companionsOfSampleSignal();
  if (!Given)
    return Before;
  uint64_t &Signals = bitsOf(*Given);
  if ((Signals & sampleBit()) == 0) {
    if (!keepsHoldThrough(How, Signals)) {
      giveWay();
      changeMask(SIG_BLOCK, sampleBit());
    }
  } else if (How == SIG_UNBLOCK) {
    noteUnblocking(Signals);
  } else if (isSampling() && isWholesale(Signals)) {
    Signals &= holdOpen(Signals) ? ~sampleBit() : UINT64_MAX;
  } else if (isSampling() && (readMask() & sampleBit()) == 0 && makeWay(Signals)) {
    // Were it blocked already, a handler on an alternate stack might be putting back its mask.
    return beforeMaskCall(How, Given);
  }
  return Before;
}

bool mayHaveSamplePending() { return isSampling() && (readMask() & sampleBit()) != 0; }

void beforeNewSignalStack() {
  if (isSampling() && ownsProfile())
    stopCpuTimer();
}

void afterNewSignalStack() {
  if (!isSampling() || !ownsProfile() || !ThisThread || load(ThisThread->HasEnded) != 0)
    return;
  if ((readSignalStack().ss_flags & SS_DISABLE) != 0)
    takeSignalStackBack();
  sampleThisThread();
}

} // namespace tally::rt
