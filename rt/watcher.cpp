// See watcher.h.

#include "rt/watcher.h"

#include "rt/clock.h"
#include "rt/hash.h"
#include "rt/mapping.h"
#include "rt/system.h"
#include "rt/threads.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

using namespace layout;

// It looks less often as the run grows, since the samples that it has then are plenty.
constexpr uint64_t ShortestPauseNs = 1'000'000;
constexpr uint64_t LongestPauseNs = 10'000'000;
constexpr uint64_t PausesPerRunTime = 2000;
/// With many threads it waits this many times as long as a round of looks takes.
constexpr uint64_t PausePerWork = 300;

enum State : uint32_t { Absent, Running, Stopping };
uint32_t WatcherState;
pthread_t Watcher;
int32_t WatcherTid;
sigset_t ProgramSignals;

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
  uint64_t Owned = load(Owner.Owned) + (Now > LastRead ? Now - LastRead : 0);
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

  uint64_t Unsettled = Owned > Owner.Settled ? Owned - Owner.Settled : 0;
  Owner.Settled += Unsettled;
  ++Here->Sightings;
  if (Here != &Owner) {
    store(Owner.Lent, Owner.Lent + Unsettled);
    store(Here->Received, Here->Received + Unsettled);
  }
}

/// After pthread_exit in main, the process lasts as long as any thread does.
bool isLastThread() {
  if (anyAttachedThreadLives())
    return false;
  // The folder has a link for each thread, the ended main one included, and two more.
  struct stat Tasks;
  if (sys(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &Tasks, 0) != 0)
    return mainThreadHasEnded();
  char Target = 0;
  return Tasks.st_nlink <= 4 &&
         sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", &Target, 1) == -ENOENT;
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

void *watch(void * /*unused*/) {
  IsMuted = true; // libc calls the program's free as a thread ends
  store(WatcherTid, static_cast<int32_t>(sys(SYS_gettid)));
  char ProgramName[16];
  sys(SYS_prctl, PR_GET_NAME, ProgramName);
  sys(SYS_prctl, PR_SET_NAME, "tally-watcher");
  uint64_t Pause = ShortestPauseNs;
  uint64_t Slept = 0;
  for (uint64_t Round = 0; load(WatcherState) == Running; ++Round) {
    // Uneven pauses cannot fall into step with the program.
    sleepUnlessStopped((Pause / 2) + (hashPair(Round, 0) % Pause));
    if (load(WatcherState) != Running)
      break;
    Slept += Pause;
    Thread *Newest = load(TheHeader->NewestThread);
    constexpr uint32_t ManyThreads = 16;
    bool IsCostly = Newest && Newest->Index >= ManyThreads;
    uint64_t Began = IsCostly ? cpuNs() : 0;
    for (Thread *Other = Newest; Other; Other = Other->Previous)
      lookAt(*Other);
    Pause = std::max(std::clamp(Slept / PausesPerRunTime, ShortestPauseNs, LongestPauseNs),
                     IsCostly ? (cpuNs() - Began) * PausePerWork : 0);
    if (Round % 64 == 0)
      calibrateClock();
    store(TheHeader->LastAliveTicks, readClock());

    if (isLastThread() && replace(WatcherState, Running, Absent)) {
      // libc runs the exit handlers on whichever thread ends last.
      IsMuted = false;
      sys(SYS_prctl, PR_SET_NAME, ProgramName);
      pthread_sigmask(SIG_SETMASK, &ProgramSignals, nullptr);
    }
  }
  return nullptr;
}

} // namespace

void startWatcher() {
  if (TheHeader->Mode != Timing::Adaptive || !replace(WatcherState, Absent, Running))
    return;
  WatcherTid = 0;
  // libc's own mask, which leaves open the signals by which setuid reaches every thread.
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &ProgramSignals);
  if (pthread_create(&Watcher, nullptr, watch, nullptr) != 0) {
    store(WatcherState, Absent);
    raiseFlag(WatcherWasMissing);
  }
  pthread_sigmask(SIG_SETMASK, &ProgramSignals, nullptr);
}

bool stopWatcher() {
  if (!replace(WatcherState, Running, Stopping))
    return false;
  sys(SYS_futex, &WatcherState, FUTEX_WAKE_PRIVATE, 1);
  int Cancellable = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Cancellable);
  pthread_join(Watcher, nullptr);
  pthread_setcancelstate(Cancellable, nullptr);
  store(WatcherState, Absent);
  return true;
}

void waitUntilWatcherIsGone() {
  for (int Tries = 0; Tries < 1000 && threadExists(load(WatcherTid)); ++Tries)
    pauseBriefly();
}

void forgetWatcherInChild() { WatcherState = Absent; }

} // namespace tally::rt
