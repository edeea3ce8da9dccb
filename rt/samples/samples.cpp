// See samples.h.

#include "rt/samples/samples.h"

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/samples/cpu_timers.h"
#include "rt/samples/stacks.h"
#include "rt/samples/thread_account.h"
#include "rt/samples/unwind/code_map.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <utility>

namespace tally::rt {
namespace {

using namespace layout;

/// A forked child has the obstacles that its parent had.
NoSamples ParentsObstacle;
TALLY_THREAD_LOCAL uintptr_t OwnRoutine;

void recordRoutine(ThreadTimes &Times) {
  uintptr_t Routine = std::exchange(OwnRoutine, 0);
  const CodeObject *Object = Routine != 0 && !Times.Start ? findCodeObject(Routine) : nullptr;
  if (SeenFrame Start = {Object, Routine, Routine, 0}; Object)
    store(Times.Start, findStack(&Start, 1));
}

} // namespace

void startSamples(Thread &First) {
  bool IsWanted = TheSettings.Mode != Timing::Off || TheSettings.Samples == Wish::On;
  if (TheSettings.IsDisabled || !(IsWanted || TheSettings.IsPreloaded))
    return;
  startCodeMap();
  openSampleRecords(First);
  if (!TheSampling)
    return;
  noteObstacle(ParentsObstacle);
  raiseSamplingFlag(KeepsLastSamples);
  if (TheSettings.IsPreloaded)
    raiseSamplingFlag(WasPreloaded);
  ThreadAccount::open(First);
}

void forgetSamplesInChild() {
  if (Sampling *Parents = std::exchange(TheSampling, nullptr))
    ParentsObstacle = load(Parents->Obstacle);
  OwnRoutine = 0;
  forgetCpuTimersInChild();
  WalkRoom::forgetLoansInChild();
}

bool recordsCpuTime() { return TheSampling != nullptr; }

void startThreadSamples(Thread &Me) {
  if (TheSampling)
    ThreadAccount::open(Me);
}

void noteThreadRoutine(uintptr_t Routine) { OwnRoutine = Routine; }

void stopThreadSamples(Thread &Me) {
  stopCpuTimer();
  ThreadAccount *Mine = TheSampling ? ThreadAccount::find(Me) : nullptr;
  if (!Mine)
    return;
  SignalsBlocked Blocked;
  if (!Blocked.isInEffect())
    return;
  if (Me.NewestNode == Me.Root)
    recordRoutine(Mine->Record);
  Mine->close(/*IsWatched=*/TheHeader->Mode == Timing::Adaptive);
}

void prepareSamplesForPause() {
  // A program may pause very often. Then only the pausing thread's clock is read each time.
  constexpr uint64_t GapNs = 1'000'000;
  static uint64_t NextTicks;
  if (!TheSampling)
    return;
  uint64_t Now = readClock();
  if (Now < load(NextTicks)) {
    if (ThreadAccount *Mine = ThisThread ? ThreadAccount::find(*ThisThread) : nullptr)
      Mine->updateCpu();
    return;
  }
  store(NextTicks, Now + ticksIn(GapNs));
  forEachAccount([](const Thread &, ThreadAccount &Its) { Its.updateCpu(); });
}

void sweepSamples() {
  if (!TheSampling)
    return;
  forEachAccount([](const Thread &, ThreadAccount &Its) {
    // A thread that has not run since the watcher's last look has waited no more either.
    if (Its.updateCpu() != load(Its.Look.CpuNs))
      Its.updateRunnable();
    // A mark may follow, and a sample after it must bring no time from before it.
    Its.writeOffUnsampled();
  });
}

} // namespace tally::rt
