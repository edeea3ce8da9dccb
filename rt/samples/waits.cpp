// See waits.h.

#include "rt/samples/waits.h"

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/format/pauses.h"
#include "rt/os/kernel_text.h"
#include "rt/samples/cpu_timers.h"
#include "rt/samples/stacks.h"
#include "rt/samples/thread_account.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr uint64_t Millisecond = 1'000'000;
/// A thread that has used this much time without a signal may have it blocked.
constexpr uint64_t DeafAfterNs = 20 * Millisecond;

constexpr uint64_t ShortestGapNs = Millisecond;
constexpr uint64_t LongestGapNs = 500 * Millisecond;
constexpr uint64_t LooksPerRun = 200;
constexpr uint64_t UsualGapNs = 20 * Millisecond;
constexpr uint64_t BudgetOneIn = 300;
constexpr uint64_t FreeBudgetNs = 3 * Millisecond;

bool OpensFiles;
uint64_t NextLookTicks;
int64_t CreditNs;
uint64_t CreditTicks;

/// The watcher stops with the process. So where it is late, and has neither worked nor waited for a
/// core, the process was stopped.
class StopDetector {
public:
  void start() {
    if (!OpensFiles || !readRunnableNs(0, BusyNs))
      BusyNs = 0;
    BusyNs += readCpuNs(0);
    LateSinceNs = 0;
  }

  uint64_t stoppedNs(uint64_t LateNs) {
    // Each sleep ends a little late, and that must not add up to a stop.
    LateSinceNs += LateNs;
    if (LateSinceNs < ShortestStallNs / 4)
      return 0;
    StopDetector Before = *this;
    start();
    uint64_t Stopped = std::min(LateNs, gain(Before.LateSinceNs, gain(BusyNs, Before.BusyNs)));
    return Stopped >= ShortestStallNs ? Stopped : 0;
  }

private:
  uint64_t BusyNs;
  uint64_t LateSinceNs;
} Stops;

/// What the kernel says of a thread at one moment.
struct ThreadState {
  bool IsAsleep = false;
  uintptr_t Pc = 0; // in user space, if it is asleep and that is known
  uintptr_t StackPointer = 0;
};

Buffer<64> taskFile(int Tid, const char *Name) {
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Tid) << Name;
  return Path;
}

std::string_view readTaskFile(int Tid, const char *Name, char (&Room)[512]) {
  return readFile(taskFile(Tid, Name).chars(), Room, sizeof(Room));
}

ThreadState readState(int Tid) {
  char Room[512];
  std::string_view Line = readTaskFile(Tid, "/syscall", Room);
  if (startsWith(Line, "running"sv))
    return {};
  ThreadState State = {true};
  // That file is closed to a process that has given up root.
  if (Line.empty()) {
    Line = readTaskFile(Tid, "/stat", Room);
    while (contains(Line, ") "sv))
      takeUntil(Line, ')');
    State.IsAsleep = !Line.empty() && !startsWith(Line, " R"sv);
    return State;
  }
  // The last two numbers are the stack pointer and the program counter.
  for (Line = takeUntil(Line, '\n'); !Line.empty();) {
    std::string_view Word = takeWord(Line);
    takeUntil(Word, 'x');
    State.StackPointer = State.Pc;
    State.Pc = parseHex(Word);
  }
  return State;
}

bool isSignalPending(int Tid) {
  KernelText Status(taskFile(Tid, "/status").chars());
  for (std::string_view Line; Status.nextLine(Line);)
    if (same(takeUntil(Line, '\t'), "SigPnd:"sv))
      return (parseHex(Line) & SampleBit) != 0;
  return false;
}

/// One look at one thread, which accounts for the time since the look before.
class Look {
public:
  Look(Thread &Who, ThreadAccount &Account) : Who(Who), Account(Account), Last(Account.Look) {}

  /// Returns whether the thread is in the middle of a stall.
  bool take(uint64_t StoppedNs) {
    if (!readClocks())
      return false;
    StoppedNs = std::min(StoppedNs, OffNs);
    fetchAdd(Account.Record.StoppedNs, StoppedNs);
    bool WasAsleep = Last.WasAsleep;
    uint64_t WaitedNs = 0;
    // Where nothing has changed, the kernel's files need not be read. But a thread that was stopped
    // just ahead of the watcher has only seemed to be asleep.
    bool IsStillAsleep = WasAsleep && RanNs == 0 && StoppedNs == 0;
    if (!IsStillAsleep && OffNs > (RanNs / 100) && OpensFiles) {
      WaitedNs = readWaitForCore();
      findWhereAsleep();
    } else if (!IsStillAsleep) {
      Last.WasAsleep = OffNs > RanNs;
      Last.Asleep = Last.WasAsleep ? &Account.sampleAt(keyOfPosition(Who, *Via)) : nullptr;
    }
    if (Last.Asleep) {
      fetchAdd(Last.Asleep->BlockedNs, gain(UnpausedNs, StoppedNs));
      store(Account.Record.LastSample, Last.Asleep);
    }
    if (!Last.WasAsleep)
      homeOfSignals();
    if (WasAsleep && Last.WasAsleep)
      return false;
    return noteStall(RanNs == 0 && !WasAsleep ? OffNs : std::min(OffNs, StoppedNs + WaitedNs));
  }

private:
  bool readClocks() {
    uint32_t Member = load(Account.Member);
    if (Last.Member != Member) {
      Last.Member = Member;
      Last.WasAsleep = false;
      Last.Asleep = nullptr;
      Last.Ticks = Account.OpenedTicks;
      Last.PausedTicks = load(Who.PausedSeen);
      Last.CpuNs = Account.CpuAtOpening;
      Last.RunnableNs = Account.RunnableAtOpening;
      Last.HeldUpNs = Last.SamplesWhenDeaf = 0;
    }
    uint64_t CpuNs = Account.updateCpu();
    Via = CpuNs != 0 ? peekPosition(Who) : nullptr;
    if (!Via)
      return false;
    uint64_t Now = readClock();
    if (roundWasHeldUp(Now))
      return false;
    uint64_t PausedTicks = pausedTicksAt(load(TheHeader->Pauses), Now);
    uint64_t WallNs = nsIn(gain(Now, Last.Ticks));
    UnpausedNs = gain(WallNs, nsIn(gain(PausedTicks, Last.PausedTicks)));
    RanNs = gain(CpuNs, Last.CpuNs);
    OffNs = gain(WallNs, RanNs);
    Last.Ticks = Now;
    Last.PausedTicks = PausedTicks;
    Last.CpuNs = CpuNs;
    return true;
  }

  /// The kernel adds a wait to its sum only when the thread gets the core.
  uint64_t readWaitForCore() {
    uint64_t Before = Last.RunnableNs;
    if (RanNs != 0)
      Last.RunnableNs = std::max(Before, Account.updateRunnable());
    return Last.RunnableNs - Before;
  }

  void findWhereAsleep() {
    int Tid = load(Who.Tid);
    ThreadState State = readState(Tid);
    Last.WasAsleep = State.IsAsleep;
    Last.Asleep = nullptr;
    if (!State.IsAsleep)
      return;
    uint64_t CpuNs = readCpuNs(Tid);
    Slot *Blocked = peekPosition(Who);
    if (!Blocked)
      return;
    SampleKey Key = keyOfPosition(Who, *Blocked);
    if (WalkRoom Room; Room.exists() && State.Pc != 0 && canSeeStacks()) {
      Unwinder Walk(State.Pc, State.StackPointer);
      SampleKey WithStack = Room.keyOf(Who, *Blocked, Walk);
      // A thread that has woken meanwhile may have changed its stack under the walk, or be asleep
      // again in another call.
      if (readCpuNs(Tid) == CpuNs ||
          (WithStack.Stack && isWhole(*WithStack.Stack) && peekPosition(Who) == Blocked))
        Key = WithStack;
    }
    Last.Asleep = &Account.sampleAt(Key);
  }

  static bool canSeeStacks() {
    NoSamples Obstacle = load(TheSampling->Obstacle);
    return Obstacle != NoSamples::SwitchedOff && Obstacle != NoSamples::StacksAreHidden;
  }

  static bool isWhole(const StackFrame &Innermost) {
    const StackFrame *Outermost = &Innermost;
    while (Outermost->Caller)
      Outermost = Outermost->Caller;
    return (Outermost->Flags & FrameLacksCallers) == 0;
  }

  /// Without a node it would say nothing, and the time is better left to a late signal.
  void homeOfSignals() {
    SampleKey Key = keyOfPosition(Who, *Via);
    if (load(TheHeader->Pauses) % 2 != 0)
      return;
    if (load(Account.HasTimer) && !cpuTimersAreStopped()) {
      uint64_t Signals = load(Account.Signals) + 1;
      bool IsDeaf =
          Last.SamplesWhenDeaf == Signals ||
          (Account.unsampledNs() >= DeafAfterNs && OpensFiles && isSignalPending(load(Who.Tid)));
      if (!IsDeaf || Key.Path == Who.Root)
        return;
      Last.SamplesWhenDeaf = Signals;
    }
    Account.chargeCpu(Key);
  }

  bool noteStall(uint64_t HeldUpNs) {
    uint64_t Streak = Last.HeldUpNs + HeldUpNs;
    Last.HeldUpNs = RanNs == 0 ? Streak : 0;
    if (Streak < ShortestStallNs || load(TheHeader->Pauses) % 2 != 0)
      return false;
    uint64_t Ticks = ticksIn(HeldUpNs);
    Node &Owner = keepWithOwner(Who, Ticks);
    fetchAdd(Account.sampleAt({&Owner}).StalledNs, nsIn(Ticks));
    return RanNs == 0;
  }

  Thread &Who;
  ThreadAccount &Account;
  LastLook &Last;
  Slot *Via = nullptr;
  // Since the last look.
  uint64_t RanNs = 0;
  uint64_t OffNs = 0;
  uint64_t UnpausedNs = 0;
};

/// In a round, the watcher may also have waited for a disk, or for a lock of the kernel whose
/// holder had no core. A stop gives no thread reason to wait for one, and wakes all that are
/// asleep.
bool speaksAgainstStop(const Thread &Live, const ThreadAccount &Its, uint64_t StoppedNs) {
  bool WasSeen = Its.Look.Member == load(Its.Member);
  int Tid = load(Live.Tid);
  if (uint64_t RunnableNs = 0;
      readRunnableNs(Tid, RunnableNs) &&
      gain(RunnableNs, WasSeen ? Its.Look.RunnableNs : Its.RunnableAtOpening) > StoppedNs / 4)
    return true;
  return WasSeen && readState(Tid).IsAsleep && readCpuNs(Tid) == Its.Look.CpuNs &&
         nsIn(gain(readClock(), Its.Look.Ticks)) >= StoppedNs;
}

/// It was no stop if any thread has run meanwhile.
uint64_t confirmStop(uint64_t StoppedNs, bool IsInDoubt) {
  forEachAccount([&](const Thread &Live, const ThreadAccount &Its) {
    bool WasSeen = Its.Look.Member == load(Its.Member);
    uint64_t WallNs = nsIn(gain(readClock(), WasSeen ? Its.Look.Ticks : Its.OpenedTicks));
    uint64_t RanNs = gain(readCpuNs(load(Live.Tid)), WasSeen ? Its.Look.CpuNs : Its.CpuAtOpening);
    // A thread may have started since the stop.
    if (WallNs >= StoppedNs)
      StoppedNs = std::min(StoppedNs, gain(WallNs, RanNs));
    if (IsInDoubt && OpensFiles && StoppedNs != 0 && speaksAgainstStop(Live, Its, StoppedNs))
      StoppedNs = 0;
  });
  return StoppedNs >= ShortestStallNs && load(TheHeader->Pauses) % 2 == 0 ? StoppedNs : 0;
}

/// The gap grows with the run, and further if looks cost more than their share of it.
void planNextLook(uint64_t CostNs) {
  uint64_t Now = readClock();
  uint64_t Earned = nsIn(gain(Now, CreditTicks)) / BudgetOneIn;
  CreditNs = std::min<int64_t>(CreditNs + static_cast<int64_t>(Earned - CostNs), FreeBudgetNs);
  CreditTicks = Now;
  uint64_t AgeNs = nsIn(gain(Now, TheHeader->StartTicks));
  uint64_t GapNs = std::clamp(AgeNs / LooksPerRun, ShortestGapNs, UsualGapNs);
  uint64_t DebtNs = CreditNs < 0 ? static_cast<uint64_t>(-CreditNs) : 0;
  NextLookTicks = Now + ticksIn(std::clamp(DebtNs * BudgetOneIn, GapNs, LongestGapNs));
}

} // namespace

void startWatchingWaits(bool MayOpenFiles) {
  OpensFiles = MayOpenFiles;
  NextLookTicks = 0;
  CreditNs = FreeBudgetNs;
  CreditTicks = readClock();
  if (TheSampling)
    Stops.start();
}

bool watchWaits(Lateness Late) {
  if (!TheSampling)
    return false;
  uint64_t StoppedNs = Stops.stoppedNs(Late.Ns);
  if (Late.Ns < ShortestStallNs && readClock() < NextLookTicks)
    return false;
  uint64_t Began = readCpuNs(0);
  StoppedNs = StoppedNs != 0 ? confirmStop(StoppedNs, Late.IsFromRound) : 0;
  fetchAdd(TheSampling->StoppedNs, StoppedNs);
  bool IsAnyStalled = false;
  forEachAccount(
      [&](Thread &Live, ThreadAccount &Its) { IsAnyStalled |= Look(Live, Its).take(StoppedNs); });
  planNextLook(gain(readCpuNs(0), Began));
  // Each round would else hand a piece of the stall on.
  if (IsAnyStalled && CreditNs > 0)
    NextLookTicks = 0;
  return true;
}

} // namespace tally::rt
