// See watcher.h.

#include "rt/calls/watcher.h"

#include "rt/calls/clock.h"
#include "rt/calls/regions/regions.h"
#include "rt/calls/targets.h"
#include "rt/calls/task_limits.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/format/pauses.h"
#include "rt/os/system.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"
#include "rt/store/overflow.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <ctime>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace tally::rt {
namespace {

using namespace layout;

// It looks less often as the run grows, since the samples that it has then are plenty.
constexpr uint64_t ShortestPauseNs = 250'000;
// Waking takes tens of microseconds, which the program pays for if it has to make way.
constexpr uint64_t ShortestSharedPauseNs = 1'000'000;
// Without nodes there is no time to hand on, and only the features need it to wake.
constexpr uint64_t ShortestIdlePauseNs = 4'000'000;
constexpr uint64_t PausesPerIdleRun = 20;
constexpr uint64_t ShortRunNs = 2'000'000'000;
constexpr uint64_t PausesPerShortRun = 2000;
constexpr uint64_t PausesPerLongRun = 500;
/// With many threads it waits this many times as long as a round of looks takes.
constexpr uint64_t PausePerWork = 300;

constexpr uint64_t RoundsPerChore = 32;

enum State : uint32_t { Absent, Starting, Running, Stopping, Lapsed };
uint32_t WatcherState;
int32_t WatcherTid;
int32_t LiveTid;      // the kernel clears it when the thread ends
uint64_t LatestTicks; // in the present round
/// When the restarts so far would be over, if they had come at an even pace.
uint64_t RestartsDueNs;
alignas(64) char Stack[32 << 10];
alignas(64) char NoThreadBlock[256];

/// Hands the owner's time since its last settling to the node where the thread is.
void lookAt(Thread &Other) {
  uint64_t LastRead = load(Other.LastRead);
  if (load(Other.InHook))
    return;
  Node &Owner = *load(Other.Owner);
  Slot *Via = peekPosition(Other);
  if (!Via)
    return;
  if (Via->Index == EdgeIndex)
    preferIfBusiest(edgeOf(*Via));
  Node *Here = nodeOf(load(Via->Callee));
  // An unrecorded node below the root does not tell whom it works for.
  if (isInOverflow(Here))
    Here = Here->Parent && Here->Parent->Fn ? Here->Parent : &Owner;
  Here = Here ? Here : Other.Root;
  uint64_t Now = readClock();
  uint64_t Open = Now > LastRead ? Now - LastRead : 0;
  uint64_t Pauses = load(TheHeader->Pauses);
  uint64_t Owned =
      load(Owner.Owned) + Open - pausedTicksIn(Open, Pauses, load(Other.PausedSeen), Now);
  if (roundWasHeldUp(Now) || load(Other.InHook) || load(Other.LastRead) != LastRead)
    return;

  // A timed call that has just returned still owns the time for a moment. So where the owner is
  // not above the thread, it takes a second look to believe that it has been left behind.
  bool MayBeReturning = Here != &Owner && (isTimed(*Here) || Here == Owner.Parent);
  if (Node *Before = load(Other.LastSeen); Before != Here) {
    store(Other.LastSeen, Here);
    if (MayBeReturning && Before == &Owner)
      return;
  }

  if (Pauses % 2 != 0 || awaitsCarrying(Other, Owner, *Here))
    return;
  while (Here != &Owner && Here->Fn && load(Here->Fn->IsSwitchedOff) != 0)
    Here = Here->Parent;

  uint64_t Unsettled = Owned > Owner.Settled ? Owned - Owner.Settled : 0;
  Owner.Settled += Unsettled;
  ++Here->Sightings;
  if (Here != &Owner) {
    store(Owner.Lent, Owner.Lent + Unsettled);
    store(Here->Received, Here->Received + Unsettled);
  }
}

/// A program that ends its last thread with a raw system call must not live on for the watcher.
bool isLastThread() {
  char Target = 0;
  return sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", &Target, 1) == -ENOENT &&
         countThreads() == 2;
}

/// Ends the process as its main thread has ended: by a signal, if a seccomp filter has killed it.
void endAsMainThreadDid() {
  char Room[1024];
  std::string_view Fields = readFile("/proc/self/stat", Room, sizeof(Room));
  std::string_view Last;
  while (!Fields.empty())
    Last = takeUntil(Fields, ' ');
  auto Status = static_cast<int>(takeNumber(Last));
  store(TheHeader->Signal, WTERMSIG(Status));
  store(TheHeader->Ended, WIFSIGNALED(Status) ? Ending::Signal : Ending::ExitAtOnce);
  trimFile();
  endLiveCopy();
  if (WIFSIGNALED(Status))
    dieOf(WTERMSIG(Status));
  sys(SYS_exit_group, WEXITSTATUS(Status));
}

/// A thread that has ended keeps the rights that it had.
int findLiveThread() {
  for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
    if (load(Other->HasEnded) == 0)
      return load(Other->Tid);
  return TheHeader->Pid;
}

/// The effective group of a thread, which owns its folder in /proc.
gid_t groupOf(int Tid, gid_t IfUnknown) {
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Tid);
  struct stat Status;
  return sys(SYS_newfstatat, AT_FDCWD, Path.chars(), &Status, 0) == 0 ? Status.st_gid : IfUnknown;
}

/// libc's setuid does not reach this thread, which must not keep what the program gives up. It is
/// stopped for such calls, unless they are made where no stand-in sees them.
bool hasMoreRightsThanProgram(uint64_t OwnRights, bool ChecksGroup) {
  int Tid = findLiveThread();
  auto OwnGroup = static_cast<gid_t>(ChecksGroup ? sys(SYS_getegid) : 0);
  return (OwnRights & ~rightsOf(Tid)) != 0 || (ChecksGroup && groupOf(Tid, OwnGroup) != OwnGroup);
}

void sleepUnlessStopped(uint64_t Ns) {
  constexpr uint64_t Second = 1'000'000'000;
  timespec Pause = {static_cast<time_t>(Ns / Second), static_cast<long>(Ns % Second)};
  sys(SYS_futex, &WatcherState, FUTEX_WAIT_PRIVATE, Running, &Pause);
}

uint32_t countProcessors() {
  uint64_t Allowed[16] = {};
  sys(SYS_sched_getaffinity, TheHeader->Pid, sizeof(Allowed), Allowed);
  uint32_t Count = 0;
  for (uint64_t Bits : Allowed)
    for (; Bits != 0; Bits &= Bits - 1)
      ++Count;
  return Count;
}

/// Returns how long to pause, given how long it has slept so far.
uint64_t lookAtAllThreads(uint64_t Slept, uint32_t Processors) {
  constexpr uint32_t ManyThreads = 16;
  Thread *Newest = load(TheHeader->NewestThread);
  bool IsCostly = Newest && Newest->Index >= ManyThreads;
  uint64_t Began = IsCostly ? readCpuNs(0) : 0;
  uint32_t Live = 0;
  bool HasNodes = false;
  for (Thread *Other = Newest; Other; Other = Other->Previous) {
    Live += load(Other->HasEnded) != 0 ? 0 : 1;
    HasNodes |= load(Other->NewestNode) != Other->Root;
    lookAt(*Other);
  }
  store(TheHeader->LastAliveTicks, readClock());
  uint64_t Pause = std::clamp(Slept / (Slept < ShortRunNs ? PausesPerShortRun : PausesPerLongRun),
                              Live < Processors ? ShortestPauseNs : ShortestSharedPauseNs,
                              LongestWatcherPauseNs);
  // A program with full probes has a node as soon as it gets to main.
  if (!HasNodes && (TheSettings.IsPreloaded || Slept > ShortestIdlePauseNs))
    Pause = std::clamp(Slept / PausesPerIdleRun, ShortestIdlePauseNs,
                       std::max(ShortestIdlePauseNs, LongestWatcherPauseNs));
  // A short run needs its samples, whatever they cost.
  uint64_t Thrifty = IsCostly ? std::min((readCpuNs(0) - Began) * PausePerWork, Slept / 50) : 0;
  return std::max(Pause, Thrifty);
}

/// Until its start is over, nobody can tell whether the watcher has ended or is yet to come.
void waitOutStart() {
  while (load(WatcherState) == Starting && !load(SystemCallsAreForbidden))
    sys(SYS_futex, &WatcherState, FUTEX_WAIT_PRIVATE, Starting, nullptr);
}

void watch() {
  waitOutStart();
  sys(SYS_prctl, PR_SET_NAME, "tally-watcher");
  // Its own faults in the profile's pages are the only signals that it takes.
  uint64_t Faults = maskOf(SIGBUS);
  sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &Faults, nullptr, sizeof(Faults));
  onWatcherStart();
  uint64_t OwnRights = rightsOf(0);
  uint64_t Pause = ShortestPauseNs;
  uint64_t Slept = 0;
  uint64_t Woke = monotonicNs();
  uint64_t WokeTicks = readClock();
  uint32_t Processors = 0;
  for (uint64_t Round = 0;; ++Round) {
    // Uneven pauses cannot fall into step with the program.
    uint64_t Asked = (Pause / 2) + (hashPair(Round, 0) % Pause);
    uint64_t RoundTicks = readClock() - WokeTicks;
    sleepUnlessStopped(Asked);
    WokeTicks = LatestTicks = readClock();
    uint64_t Due = Woke + Asked;
    Woke = monotonicNs();
    uint64_t LateNs = Woke - std::min(Woke, Due);
    if (load(WatcherState) != Running ||
        !beforeWatcherRound({LateNs, RoundTicks > ticksIn(LateNs / 4)}))
      return;
    Slept += Pause;
    Pause = lookAtAllThreads(Slept, Processors);
    bool HasChores = Round % RoundsPerChore == 0;
    if (tasksAreShort() || (OwnRights != 0 && hasMoreRightsThanProgram(OwnRights, HasChores))) {
      raiseFlag(WatcherWasMissing);
      replace(WatcherState, Running, Lapsed);
      return;
    }
    afterWatcherRound();
    if (HasChores) {
      onWatcherChores();
      calibrateClock();
      Processors = countProcessors();
      if (isLastThread())
        endAsMainThreadDid();
    }
  }
}

/// The wait has an end only if it is given one.
void waitForEnd(const timespec *Longest) {
  for (int32_t Tid = 0; (Tid = load(LiveTid)) != 0;)
    if (sys(SYS_futex, &LiveTid, FUTEX_WAIT, Tid, Longest) == -ETIMEDOUT)
      return;
  // The kernel wakes only one of those who wait.
  sys(SYS_futex, &LiveTid, FUTEX_WAKE, INT32_MAX);
}

long startThread() {
  constexpr long Flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                         CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  return tallyStartThread(Flags, Stack + sizeof(Stack), &LiveTid, watch, NoThreadBlock);
}

bool tellWatcherToStop() {
  waitOutStart();
  if (!replace(WatcherState, Running, Stopping) && !replace(WatcherState, Lapsed, Stopping))
    return false;
  sys(SYS_futex, &WatcherState, FUTEX_WAKE_PRIVATE, 1);
  return true;
}

} // namespace

void startWatcher() {
  if (TheHeader->Mode != Timing::Adaptive)
    return;
  SignalsBlocked Inherited(UINT64_MAX);
  if (!replace(WatcherState, Absent, Starting))
    return;
  long Tid = Inherited.isInEffect() ? startIfRoomIsAmple(startThread) : -EPERM;
  store(WatcherTid, static_cast<int32_t>(Tid));
  store(WatcherState, Tid < 0 ? Absent : Running);
  sys(SYS_futex, &WatcherState, FUTEX_WAKE_PRIVATE, INT32_MAX);
  if (Tid < 0)
    raiseFlag(WatcherWasMissing);
}

bool stopWatcher(bool UntilItIsGone) {
  if (!tellWatcherToStop())
    return false;
  waitForEnd(nullptr);
  int32_t Tid = UntilItIsGone ? load(WatcherTid) : 0;
  for (int Tries = 0; Tid > 0 && Tries < 1000 && threadExists(Tid); ++Tries)
    pauseBriefly();
  store(WatcherState, Absent);
  return true;
}

bool dismissWatcher() {
  static constexpr timespec Patience = {1, 0};
  bool WasRunning = tellWatcherToStop();
  if (isOnWatcher())
    return false;
  waitForEnd(&Patience);
  return WasRunning && load(LiveTid) == 0 && replace(WatcherState, Stopping, Absent);
}

bool isWatcher(long Tid) { return Tid > 0 && Tid == load(LiveTid); }
bool isOnWatcher() { return isWatcher(sys(SYS_gettid)); }

void hideWatcherIn(struct stat &Status) {
  // Few folders but the kernel's have no size, and this one has two links and one for each thread.
  if (!S_ISDIR(Status.st_mode) || Status.st_size != 0 || Status.st_nlink < 4 || load(LiveTid) == 0)
    return;
  if (struct stat Tasks; sys(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &Tasks, 0) == 0 &&
                         Tasks.st_dev == Status.st_dev && Tasks.st_ino == Status.st_ino)
    --Status.st_nlink;
}

void abandonWatcher() {
  // In this state nothing starts it again, or waits for it.
  store(WatcherState, Stopping);
  if (headerIsWritable())
    raiseFlag(WatcherWasMissing);
  rawSyscall(SYS_exit);
}

void restartWatcher() {
  constexpr uint64_t GapNs = 10'000'000;
  constexpr uint64_t BurstNs = 64 * GapNs;
  uint64_t Now = monotonicNs();
  if (uint64_t Due = std::max(load(RestartsDueNs), Now); Due < Now + BurstNs) {
    store(RestartsDueNs, Due + GapNs);
    startWatcher();
  } else if (replace(WatcherState, Absent, Lapsed)) {
    store(WatcherTid, 0);
    raiseFlag(WatcherWasMissing);
  }
}

void reviveWatcher() {
  if (load(WatcherState) == Lapsed && stopWatcher())
    restartWatcher();
}

bool roundWasHeldUp(uint64_t Now) {
  if (Now > LatestTicks + ticksIn(ShortestStallNs))
    return true;
  LatestTicks = Now;
  return false;
}

Node &keepWithOwner(Thread &Other, uint64_t &Ticks) {
  Node *Owner = load(Other.Owner);
  uint64_t LastRead = load(Other.LastRead);
  uint64_t Open = std::max(readClock(), LastRead) - LastRead;
  auto UnsettledIn = [&](const Node &Path) {
    uint64_t Owned = load(Path.Owned) + (&Path == Owner ? Open : 0);
    return Owned - std::min(Owned, Path.Settled);
  };
  // If the thread has read the clock since, the node that owned the stall has not been met yet.
  Node *Found = Owner;
  for (Node *Path = load(Other.NewestNode); Path && Open < Ticks; Path = Path->Previous)
    Found = UnsettledIn(*Path) > UnsettledIn(*Found) ? Path : Found;
  Ticks = std::min(Ticks, UnsettledIn(*Found));
  Found->Settled += Ticks;
  return *Found;
}

void forgetWatcherInChild() {
  WatcherState = Absent;
  LiveTid = 0;
}

} // namespace tally::rt
