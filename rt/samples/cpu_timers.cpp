// See cpu_timers.h.

#include "rt/samples/cpu_timers.h"

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/os/environment.h"
#include "rt/samples/stacks.h"
#include "rt/samples/thread_account.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <ctime>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// The kernel looks at timers on its tick, so they fire no more often than that.
constexpr long PeriodNs = 1'000'000;
/// The next tick is to find it due. A time that has passed by now would fire at once.
constexpr uint64_t SoonNs = 50'000;
/// Deep stacks are sampled less often, so that samples take no more than this share of a thread's
/// time. A short run needs its samples, so some time comes free.
constexpr uint64_t BudgetOneIn = 100;
constexpr uint64_t FreeBudgetNs = 5'000'000;
constexpr uint64_t LongestGapNs = 500'000'000;

/// The kernel's number for each timer plus 1, or 0. A thread keeps its place until it ends.
constexpr int32_t Deleted = -1;
int32_t Timers[1024];
/// For each of those, the thread pointer of its thread, or null if that is not known.
const void *Owners[std::size(Timers)];
uint32_t MostTimers;
bool AreStopped;
bool ArePaused;
int32_t HandlersAtWork;

struct OwnTimer {
  int32_t *Place;
  /// ThisThread is null while the thread works for Tally, or is about to call vfork.
  Thread *Record;
  ThreadAccount *Account;
  int64_t CreditNs;
  uint64_t CpuNs; // at the last sample
  /// Walks of the whole stack have a budget of their own, and each stands for those left out.
  int64_t CreditOfWalksNs;
  uint64_t UnwalkedNs;
};
TALLY_THREAD_LOCAL OwnTimer Mine;

/// Before this, the tick itself sent the signal, which could so end a system call that was about to
/// sleep. The option that changes it, POSIX_CPU_TIMERS_TASK_WORK, cannot be turned off.
bool kernelSparesSystemCalls() {
  utsname Machine;
  if (sys(SYS_uname, &Machine) != 0)
    return false;
  std::string_view Release = viewOf(Machine.release);
  uint64_t Major = takeNumber(Release);
  takeUntil(Release, '.');
  uint64_t FirstMinor = same(viewOf(Machine.machine), "x86_64"sv) ? 10 : 16;
  // Valgrind holds signals back, until the next system call at the latest.
  return (Major > 5 || (Major == 5 && takeNumber(Release) >= FirstMinor)) && !isUnderValgrind();
}

/// A first time of 0 disarms a timer.
void arm(int32_t Timer, uint64_t FirstNs) {
  itimerspec When = {{0, PeriodNs}, {0, static_cast<long>(FirstNs)}};
  sys(SYS_timer_settime, Timer, 0, &When, nullptr);
}

void armOwn(uint64_t FirstNs) {
  if (int32_t Timer = load(*Mine.Place); Timer > 0 && !load(ArePaused))
    arm(Timer - 1, FirstNs);
}

void deleteTimer(int32_t &Place, int32_t Then) {
  if (int32_t Old = __atomic_exchange_n(&Place, Then, __ATOMIC_SEQ_CST); Old > 0)
    sys(SYS_timer_delete, Old - 1);
}

int32_t *takePlace() {
  for (int32_t *Place = Timers; Place != Timers + MostTimers; ++Place)
    if (load(*Place) == 0 && replace(*Place, 0, Deleted))
      return Place;
  return nullptr;
}

/// Returns its place, or null.
int32_t *startTimer(int Tid, const void *Owner) {
  int32_t *Place = takePlace();
  if (!Place)
    return nullptr;
  store(Owners[Place - Timers], Owner);
  sigevent Event;
  Event.sigev_value.sival_ptr = Place;
  Event.sigev_signo = SampleSignal;
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event._sigev_un._tid = Tid;
  int32_t Timer = 0;
  if (sys(SYS_timer_create, cpuClockOf(Tid), &Event, &Timer) != 0) {
    store(*Place, 0);
    return nullptr;
  }
  __atomic_store_n(Place, Timer + 1, __ATOMIC_SEQ_CST);
  cpuTimersAreStopped() ? deleteTimer(*Place, Deleted) : arm(Timer, SoonNs);
  return Place;
}

struct Interruption {
  const ucontext_t &Context;
  WalkRoom Room;
};

/// Inlined, its unwinder would stay on the stack during a second walk.
[[gnu::noinline]] SampleKey keyOf(Interruption &Taken) {
  Unwinder Walk(Taken.Context);
  return Taken.Room.keyOf(*Mine.Record, *Position, Walk);
}

void walkWholeStack(Interruption &Taken, uint64_t ChargedNs) {
  Mine.UnwalkedNs += ChargedNs;
  if (Mine.CreditOfWalksNs < 0)
    return;
  uint64_t Began = readCpuNs(0);
  addToStackShares(*Mine.Record, Taken.Room.keysOfStack(Taken.Context),
                   std::exchange(Mine.UnwalkedNs, 0));
  Mine.CreditOfWalksNs -= static_cast<int64_t>(gain(readCpuNs(0), Began));
}

void recordSample(void *Argument) {
  auto &Taken = *static_cast<Interruption *>(Argument);
  uint64_t Began = Mine.Account->updateCpu();
  if (Began == 0 || load(TheHeader->Pauses) % 2 != 0)
    return;
  uint64_t BeganTicks = readClock();
  SampleKey Key = keyOf(Taken);
  uint64_t ChargedNs = Mine.Account->chargeCpu(Key);

  uint64_t Earned = (Began - std::exchange(Mine.CpuNs, Began)) / BudgetOneIn;
  uint64_t Cost = nsIn(readClock() - BeganTicks);
  // The thread may have lost its core meanwhile, which only its own clock leaves out.
  if (Cost > Earned)
    Cost = std::max(readCpuNs(0), Began) - Began;
  Mine.CreditNs =
      std::min<int64_t>(Mine.CreditNs + static_cast<int64_t>(Earned - Cost), FreeBudgetNs);
  if (Mine.CreditNs < 0)
    armOwn(std::min(static_cast<uint64_t>(-Mine.CreditNs) * BudgetOneIn, LongestGapNs));
  Mine.CreditOfWalksNs =
      std::min<int64_t>(Mine.CreditOfWalksNs + static_cast<int64_t>(Earned), FreeBudgetNs);
  if (ChargedNs != 0 && isAtOrBelowSharedNode(*Key.Path))
    walkWholeStack(Taken, ChargedNs);
}

/// The handler may be on a stack that the program has set by a bare system call, which can be
/// small.
bool hasRoomyStack(const ucontext_t &Context) {
  constexpr uintptr_t Needed = 32 << 10;
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
             reinterpret_cast<uintptr_t>(Context.uc_stack.ss_sp) - Needed <
         Context.uc_stack.ss_size;
}

} // namespace

NoSamples findObstacleToTimers() {
  if (TheSettings.Samples == Wish::Off)
    return NoSamples::SwitchedOff;
  if (char Byte = 0; readMemory(reinterpret_cast<uintptr_t>(&AreStopped), &Byte, 1) != 1)
    return NoSamples::StacksAreHidden;
  if (TheSettings.Samples == Wish::Auto && !TheSettings.IsPreloaded && !kernelSparesSystemCalls())
    return NoSamples::KernelInterrupts;
  // Each timer counts as one of the signals that all of the user's processes may have queued.
  constexpr uint64_t LeastLimit = 256;
  constexpr uint64_t PartOfLimit = 16;
  rlimit Limit = {0, 0};
  sys(SYS_prlimit64, 0, RLIMIT_SIGPENDING, nullptr, &Limit);
  if (Limit.rlim_cur < LeastLimit)
    return NoSamples::NoTimers;
  MostTimers = static_cast<uint32_t>(std::min(Limit.rlim_cur / PartOfLimit, std::size(Timers)));
  return NoSamples::None;
}

void startCpuTimer(Thread &Me) {
  SignalsBlocked Blocked;
  ThreadAccount *Account = ThreadAccount::find(Me);
  if (Mine.Place || cpuTimersAreStopped() || !Account || !Account->isOpen())
    return;
  Mine = {startTimer(Me.Tid, threadPointer()),
          &Me,
          Account,
          FreeBudgetNs,
          Account->CpuAtOpening,
          FreeBudgetNs,
          0};
  store(Account->HasTimer, Mine.Place != nullptr);
  if (!Mine.Place)
    noteObstacle(NoSamples::NoTimers);
}

void inviteThread(int Tid) { startTimer(Tid, nullptr); }

bool acceptInvitation(const siginfo_t &Info) {
  auto *Place = static_cast<int32_t *>(Info.si_value.sival_ptr);
  // An older kernel delivers the last signal of a timer that has been deleted.
  if (Place == Mine.Place || !replace(*Place, Info.si_timerid + 1, 0))
    return false;
  sys(SYS_timer_delete, Info.si_timerid);
  return true;
}

void restartCpuTimer() {
  if (Mine.Place)
    armOwn(PeriodNs);
}

void stopCpuTimer() {
  int32_t *Place = std::exchange(Mine.Place, nullptr);
  if (!Place)
    return;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  deleteTimer(*Place, 0);
  store(Mine.Account->HasTimer, false);
}

void stopAllCpuTimers() {
  __atomic_store_n(&AreStopped, true, __ATOMIC_SEQ_CST);
  for (int32_t *Place = Timers; Place != Timers + MostTimers; ++Place)
    if (int32_t Old = load(*Place); Old > 0 && replace(*Place, Old, Deleted))
      sys(SYS_timer_delete, Old - 1);
}

bool cpuTimersAreStopped() { return __atomic_load_n(&AreStopped, __ATOMIC_SEQ_CST); }

void waitForSampleHandlers() {
  constexpr int MostPauses = 10'000;
  for (int Pauses = 0; Pauses < MostPauses && load(HandlersAtWork) != 0; ++Pauses)
    pauseBriefly();
}

static void armAll(uint64_t FirstNs) {
  for (int32_t *Place = Timers; Place != Timers + MostTimers; ++Place)
    if (int32_t Timer = load(*Place); Timer > 0)
      arm(Timer - 1, FirstNs);
}

void pauseAllCpuTimers() {
  store(ArePaused, true);
  armAll(0);
  // A handler that is at work may arm its timer again.
  waitForSampleHandlers();
  armAll(0);
}

void resumeAllCpuTimers() {
  store(ArePaused, false);
  armAll(PeriodNs);
}

void forgetCpuTimersInChild() {
  for (int32_t *Place = Timers; Place != Timers + MostTimers; ++Place)
    if (*Place != 0)
      *Place = 0;
  Mine.Place = nullptr;
  HandlersAtWork = 0;
  ArePaused = false;
}

bool isFromCpuTimer(const siginfo_t &Info) {
  return Info.si_code == SI_TIMER && reinterpret_cast<uintptr_t>(Info.si_value.sival_ptr) -
                                             reinterpret_cast<uintptr_t>(Timers) <
                                         sizeof(Timers);
}

bool hasLostThreadLocals(const siginfo_t &Info) {
  const void *Owner = load(Owners[static_cast<int32_t *>(Info.si_value.sival_ptr) - Timers]);
  return Owner && Owner != threadPointer();
}

void takeSample(const ucontext_t &Context) {
  if (!load(Canary.IsOwnProcess))
    return stopAllCpuTimers();
  fetchAdd(HandlersAtWork, 1);
  if (Mine.Place && !cpuTimersAreStopped()) {
    store(Mine.Account->Signals, Mine.Account->Signals + 1);
    if (Interruption Taken = {Context, {}}; Taken.Room.exists())
      hasRoomyStack(Context) ? recordSample(&Taken)
                             : callOnStack(Taken.Room.stackTop(), recordSample, &Taken);
  }
  fetchAdd(HandlersAtWork, -1);
}

} // namespace tally::rt
