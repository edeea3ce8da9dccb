// See thread_account.h.

#include "rt/samples/thread_account.h"

#include "rt/calls/clock.h"
#include "rt/format/pauses.h"
#include "rt/os/system.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"

#include <algorithm>
#include <ctime>
#include <sys/resource.h>

namespace tally::rt {

using namespace layout;

namespace {

/// How often the calling thread has given up its core of its own accord.
uint64_t countSleeps() {
  rusage Usage;
  return sys(SYS_getrusage, RUSAGE_THREAD, &Usage) == 0 ? static_cast<uint64_t>(Usage.ru_nvcsw)
                                                        : UINT64_MAX;
}

} // namespace

bool readRunnableNs(int Tid, uint64_t &Into) {
  Buffer<64> Path;
  (Tid != 0 ? Path << "/proc/self/task/" << static_cast<uint64_t>(Tid)
            : Path << "/proc/thread-self")
      << "/schedstat";
  char Room[80];
  std::string_view Line = readFile(Path.chars(), Room, sizeof(Room));
  takeUntil(Line, ' ');
  Into = takeNumber(Line);
  // A kernel that has the file but does not keep the figures says that the thread has never run.
  return Line.size() > 1 && Line[1] != '0';
}

uint64_t nsIn(uint64_t Ticks) {
  return static_cast<uint64_t>(__uint128_t{Ticks} * load(TheHeader->NsPerTickQ32) >> 32);
}

void PausableCount::start(uint64_t Count) {
  Last = Count;
  Ticks = readClock();
  PausedTicks = pausedTicksAt(load(TheHeader->Pauses), Ticks);
}

uint64_t PausableCount::advance(uint64_t Count) {
  PausableCount Before = *this;
  start(std::max(Count, Last));
  uint64_t Elapsed = gain(Ticks, Before.Ticks);
  uint64_t Paused = std::min(gain(PausedTicks, Before.PausedTicks), Elapsed);
  uint64_t Gain = Last - Before.Last;
  return Paused == 0 ? Gain
                     : static_cast<uint64_t>(__uint128_t{Gain} * (Elapsed - Paused) / Elapsed);
}

ThreadAccount *ThreadAccount::find(const Thread &Any) {
  return findSection<ThreadAccount>(Any.Sections);
}

void ThreadAccount::open(Thread &Me) {
  SignalsBlocked Blocked;
  ThreadAccount *Mine = find(Me);
  if (!Blocked.isInEffect() || (Mine && Mine->Member == Me.Members))
    return;
  if (!Mine) {
    Mine = allocate<ThreadAccount>(Me, Part::Threads);
    if (!Mine)
      return;
    Mine->Samples.open(Mine->Record, *Me.Root);
    addSection(Me.Sections, Mine->Record, sizeof(ThreadAccount));
  }
  store(Mine->Member, 0);
  while (!replace(Mine->IsLocked, false, true))
    pauseBriefly();
  Mine->Tid = Me.Tid;
  Mine->HasTimer = false;
  Mine->Record.LastSample = nullptr;
  Mine->SleepsAtOpening = countSleeps();
  Mine->OpenedTicks = readClock();
  Mine->CpuAtOpening = readCpuNs(0);
  Mine->Cpu.start(Mine->CpuAtOpening);
  // Only the first thread has a past worth a look: the loader's, and that of programs before exec.
  uint64_t Waited = 0;
  if (Me.Index == 0 && !readRunnableNs(0, Waited))
    raiseSamplingFlag(LacksRunnableTime);
  Mine->Runnable.start(Waited);
  Mine->RunnableAtOpening = Waited;
  store(Mine->Member, Me.Members);
  Mine->unlock();
}

void ThreadAccount::close(bool IsWatched) {
  constexpr int MostTries = 100;
  uint64_t Used = 0;
  for (int Try = 0; isOpen() && Try < MostTries && (Used = updateCpu()) == 0; ++Try)
    pauseBriefly();
  // A descriptor might be the one that another thread of the program expects to get. None is needed
  // for a thread that has never slept, and for any other the watcher has read nearly all.
  if (Used != 0 && countSleeps() == SleepsAtOpening)
    addRunnable(UINT64_MAX);
  else if (!IsWatched)
    updateRunnable();
  store(HasTimer, false);
  store(Member, 0);
}

bool ThreadAccount::lock() {
  if (!replace(IsLocked, false, true))
    return false;
  if (isOpen())
    return true;
  unlock();
  return false;
}

void ThreadAccount::unlock() { store(IsLocked, false); }

uint64_t ThreadAccount::updateCpu() {
  // The clock is read first, since reading it is where the kernel likes to take the core away.
  uint32_t Counted = load(Member);
  uint64_t Used = readCpuNs(load(Tid));
  if (Used != 0 && lock()) {
    if (Member == Counted)
      store(Record.CpuNs, Record.CpuNs + Cpu.advance(Used));
    unlock();
    return Used;
  }
  return 0;
}

void ThreadAccount::addRunnable(uint64_t Waited) {
  if (!lock())
    return;
  // The kernel's sum includes the thread's waits from before it had a record.
  uint64_t OffNs = gain(nsIn(gain(readClock(), OpenedTicks)), gain(Cpu.last(), CpuAtOpening));
  Waited = std::min(Waited, RunnableAtOpening + OffNs);
  store(Record.RunnableNs, Record.RunnableNs + Runnable.advance(Waited));
  unlock();
}

uint64_t ThreadAccount::updateRunnable() {
  uint32_t Counted = load(Member);
  uint64_t Waited = 0;
  if (!readRunnableNs(load(Tid), Waited) || load(Member) != Counted)
    return 0;
  addRunnable(Waited);
  return Waited;
}

uint64_t ThreadAccount::unsampledNs() const { return gain(load(Record.CpuNs), load(SampledNs)); }

uint64_t ThreadAccount::chargeCpu(const SampleKey &Key) {
  uint64_t Before = load(SampledNs);
  uint64_t Now = load(Record.CpuNs);
  if (Now <= Before || !replace(SampledNs, Before, Now))
    return 0;
  Sample &Place = sampleAt(Key);
  fetchAdd(Place.CpuNs, Now - Before);
  fetchAdd(Place.CpuCount, 1);
  store(Record.LastSample, &Place);
  return Now - Before;
}

} // namespace tally::rt
