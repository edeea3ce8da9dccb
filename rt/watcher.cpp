// See watcher.h.

#include "rt/watcher.h"

#include "rt/clock.h"
#include "rt/hash.h"
#include "rt/mapping.h"
#include "rt/memory/sampler.h"
#include "rt/metrics/metrics.h"
#include "rt/pauses.h"
#include "rt/system.h"
#include "rt/threads.h"

#include <algorithm>
#include <ctime>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

using namespace layout;

// It looks less often as the run grows, since the samples that it has then are plenty.
constexpr uint64_t ShortestPauseNs = 250'000;
// Waking takes tens of microseconds, which the program pays for if it has to make way.
constexpr uint64_t ShortestSharedPauseNs = 1'000'000;
constexpr uint64_t LongestPauseNs = 16'000'000;
constexpr uint64_t ShortRunNs = 2'000'000'000;
constexpr uint64_t PausesPerShortRun = 2000;
constexpr uint64_t PausesPerLongRun = 500;
/// With many threads it waits this many times as long as a round of looks takes.
constexpr uint64_t PausePerWork = 300;

constexpr uint64_t RoundsPerChore = 32;

enum State : uint32_t { Absent, Running, Stopping, Lapsed };
uint32_t WatcherState;
int32_t WatcherTid;
int32_t LiveTid; // the kernel clears it when the thread ends
alignas(64) char Stack[32 << 10];
alignas(64) char NoThreadBlock[256];

/// Hands the owner's time since its last settling to the node where the thread is.
void lookAt(Thread &Other) {
  uint64_t LastRead = load(Other.LastRead);
  if (load(Other.InHook))
    return;
  Node &Owner = *load(Other.Owner);
  Slot *Way = peekPosition(Other);
  if (!Way)
    return;
  Node *Here = nodeOf(load(Way->Callee));
  Here = Here ? Here : Other.Root;
  uint64_t Now = readClock();
  uint64_t Open = Now > LastRead ? Now - LastRead : 0;
  uint64_t Pauses = load(TheHeader->Pauses);
  uint64_t Owned =
      load(Owner.Owned) + Open - pausedTicksIn(Open, Pauses, load(Other.PausedSeen), Now);
  if (load(Other.InHook) || load(Other.LastRead) != LastRead)
    return;

  // A timed call that has just returned still owns the time for a moment. So where the owner is
  // not above the thread, it takes a second look to believe that it has been left behind.
  bool MayBeReturning = Here != &Owner && (!Here->IsHot || Here == Owner.Parent);
  if (Node *Before = load(Other.LastSeen); Before != Here) {
    store(Other.LastSeen, Here);
    if (MayBeReturning && Before == &Owner)
      return;
  }

  if (Pauses % 2 != 0)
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
  struct stat Tasks;
  // The folder has a link for each thread, the ended main one included, and two more.
  return sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", &Target, 1) == -ENOENT &&
         sys(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &Tasks, 0) == 0 && Tasks.st_nlink <= 4;
}

int mainThreadsStatus() {
  char Room[1024];
  std::string_view Fields = readFile("/proc/self/stat", Room, sizeof(Room));
  std::string_view Last;
  while (!Fields.empty())
    Last = takeUntil(Fields, ' ');
  return static_cast<int>(takeNumber(Last) >> 8);
}

/// A thread that has ended keeps the rights that it had.
int findLiveThread() {
  for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
    if (load(Other->HasEnded) == 0)
      return load(Other->Tid);
  return TheHeader->Pid;
}

/// The effective capabilities of a thread, where 0 is the calling one.
uint64_t rightsOf(int Tid) {
  __user_cap_header_struct Request = {_LINUX_CAPABILITY_VERSION_3, Tid};
  __user_cap_data_struct Sets[2] = {};
  if (sys(SYS_capget, &Request, Sets) != 0)
    return Tid != 0 ? UINT64_MAX : 0; // it has just ended, which is no news
  return uint64_t{Sets[1].effective} << 32 | Sets[0].effective;
}

void sleepUnlessStopped(uint64_t Ns) {
  constexpr uint64_t Second = 1'000'000'000;
  timespec Pause = {static_cast<time_t>(Ns / Second), static_cast<long>(Ns % Second)};
  sys(SYS_futex, &WatcherState, FUTEX_WAIT_PRIVATE, Running, &Pause);
}

uint64_t cpuNs() {
  timespec Used = {0, 0};
  sys(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &Used);
  return static_cast<uint64_t>((Used.tv_sec * 1'000'000'000) + Used.tv_nsec);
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
  uint64_t Began = IsCostly ? cpuNs() : 0;
  uint32_t Live = 0;
  for (Thread *Other = Newest; Other; Other = Other->Previous) {
    Live += load(Other->HasEnded) != 0 ? 0 : 1;
    lookAt(*Other);
  }
  store(TheHeader->LastAliveTicks, readClock());
  uint64_t Pause =
      std::clamp(Slept / (Slept < ShortRunNs ? PausesPerShortRun : PausesPerLongRun),
                 Live < Processors ? ShortestPauseNs : ShortestSharedPauseNs, LongestPauseNs);
  // A short run needs its samples, whatever they cost.
  uint64_t Thrifty = IsCostly ? std::min((cpuNs() - Began) * PausePerWork, Slept / 50) : 0;
  return std::max(Pause, Thrifty);
}

void watch() {
  sys(SYS_prctl, PR_SET_NAME, "tally-watcher");
  bool WatchesMemory = leaveSharedDescriptors();
  uint64_t OwnRights = rightsOf(0);
  uint64_t Pause = ShortestPauseNs;
  uint64_t Slept = 0;
  uint32_t Processors = 0;
  for (uint64_t Round = 0;; ++Round) {
    // Uneven pauses cannot fall into step with the program.
    sleepUnlessStopped((Pause / 2) + (hashPair(Round, 0) % Pause));
    if (load(WatcherState) != Running)
      return;
    Slept += Pause;
    Pause = lookAtAllThreads(Slept, Processors);
    // libc's setuid does not reach this thread, which must not keep what the program gives up.
    if (OwnRights != 0 && (OwnRights & ~rightsOf(findLiveThread())) != 0) {
      raiseFlag(WatcherWasMissing);
      replace(WatcherState, Running, Lapsed);
      return;
    }
    if (WatchesMemory) {
      watchMemory();
      watchMetrics();
    }
    if (Round % RoundsPerChore == 0) {
      calibrateClock();
      Processors = countProcessors();
      if (isLastThread())
        sys(SYS_exit_group, mainThreadsStatus());
    }
  }
}

void waitForEnd() {
  while (int32_t Tid = load(LiveTid))
    sys(SYS_futex, &LiveTid, FUTEX_WAIT, Tid, nullptr);
}

} // namespace

void startWatcher() {
  if (TheHeader->Mode != Timing::Adaptive || !replace(WatcherState, Absent, Running))
    return;
  constexpr long Flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                         CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  SignalsBlocked Inherited;
  long Tid = tallyStartThread(Flags, Stack + sizeof(Stack), &LiveTid, watch, NoThreadBlock);
  WatcherTid = static_cast<int32_t>(Tid);
  if (Tid < 0) {
    store(WatcherState, Absent);
    raiseFlag(WatcherWasMissing);
  }
}

bool stopWatcher() {
  if (!replace(WatcherState, Running, Stopping) && !replace(WatcherState, Lapsed, Stopping))
    return false;
  sys(SYS_futex, &WatcherState, FUTEX_WAKE_PRIVATE, 1);
  waitForEnd();
  store(WatcherState, Absent);
  return true;
}

void reviveWatcher() {
  if (load(WatcherState) == Lapsed && stopWatcher())
    startWatcher();
}

void waitUntilWatcherIsGone() {
  for (int Tries = 0; Tries < 1000 && threadExists(load(WatcherTid)); ++Tries)
    pauseBriefly();
}

void forgetWatcherInChild() {
  WatcherState = Absent;
  LiveTid = 0;
}

} // namespace tally::rt
