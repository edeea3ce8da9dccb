// See entry_values.h.

#include "rt/process/entry_values.h"

#include "rt/api/values.h"
#include "rt/calls/clock.h"
#include "rt/calls/functions.h"
#include "rt/heap/accounts.h"
#include "rt/memory/sampler.h"
#include "rt/metrics/meter.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

// Of the readings of headroom, on all threads. Each reads several of the kernel's files.
uint64_t SpentTicks;
uint64_t CheapestReading;
uint64_t Readings;

/// These only find the cost, which one reading that was preempted would put beyond the budget.
constexpr uint64_t FreeReadings = 4;

void sampleHeadroom(Thread &Me, Node &Callee, uint64_t Now) {
  // As with the counters, a path may take only as much of the budget as it leaves.
  uint64_t Cost = load(CheapestReading);
  bool IsFree = load(Readings) < FreeReadings;
  if (TheHeader->Mode == Timing::Adaptive && !IsFree &&
      load(SpentTicks) + (Callee.TimedCalls * Cost) > budgetBetween(TheHeader->StartTicks, Now))
    return;
  uint64_t Left = readHeadroom();
  if (Left == UnknownBytes)
    return;
  uint64_t Took = std::max(readClock(), Now + 1) - Now;
  Cost = Cost != 0 ? std::min(Cost, Took) : Took;
  store(CheapestReading, Cost);
  fetchAdd(Readings, 1);
  fetchAdd(SpentTicks, IsFree ? 0 : std::min(Took, MostCostSpread * Cost));
  recordValue(Me, Callee, "headroom"sv, Left);
}

} // namespace

void startEntryValues() { SpentTicks = 0; }

void sampleEntry(Thread &Me, Node &Callee, uint64_t Now) {
  if (isNative(*Callee.Fn))
    return;
  if (TheSettings.SamplesHeap && load(TheHeap))
    recordValue(Me, Callee, "heap"sv, liveHeapBytes());
  if (TheSettings.SamplesHeadroom)
    sampleHeadroom(Me, Callee, Now);
}

} // namespace tally::rt
