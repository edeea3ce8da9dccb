// See sampler.h.

#include "rt/memory/sampler.h"

#include "rt/calls/clock.h"
#include "rt/memory/history.h"
#include "rt/memory/limits.h"
#include "rt/memory/page_walk.h"
#include "rt/os/kernel_text.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <ctime>

namespace tally::rt {

using namespace layout;

MemorySamples *TheSamples;

namespace {

constexpr uint64_t Millisecond = 1'000'000;
constexpr uint64_t Second = 1'000 * Millisecond;

/// Holds one of the watcher's jobs to a share of the run's time, by what it has really cost.
class Budget {
public:
  /// A short run needs its samples, so some time comes free.
  bool allows(uint64_t AgeNs, uint64_t OneIn, uint64_t FreeNs = 2 * Millisecond) const {
    return SpentNs < FreeNs + (AgeNs / OneIn);
  }
  uint64_t sinceLast(uint64_t AgeNs) const { return AgeNs - LastNs; }

  template <typename Job> void spend(uint64_t AgeNs, Job Work) {
    uint64_t Began = readCpuNs(0);
    Work();
    SpentNs += readCpuNs(0) - Began;
    LastNs = AgeNs;
  }
  void reset() { SpentNs = LastNs = 0; }

private:
  uint64_t SpentNs = 0;
  uint64_t LastNs = 0;
};

uint32_t Lock;
Thread *FirstThread;
Budget Readings, Charges, Limits, Walks;
uint64_t HighestRss; // of the readings
uint64_t RssAtLimits;
uint64_t ChangedAtNs; // when RSS last moved much

uint64_t distance(uint64_t A, uint64_t B) { return A > B ? A - B : B - A; }

uint64_t readRss() {
  uint64_t Pages = readNumberIn("/proc/thread-self/statm", 1);
  return Pages == UnknownBytes ? 0 : Pages * pageSize();
}

void noteRss(uint64_t Rss) {
  HighestRss = std::max(HighestRss, Rss);
  TheSamples->PeakRssBytes = std::max(TheSamples->PeakRssBytes, Rss);
  TheSamples->RssBytes = Rss;
  store(TheSamples->Ticks, readClock());
  extendTimeline(*TheSamples);
}

bool limitsAreDue(uint64_t AgeNs, uint64_t Rss) {
  // The steps shrink as a limit nears, so the last reading before a kill shows how near it was.
  bool IsClosingIn = Rss > HighestRss && Rss > RssAtLimits + (TheSamples->Nearest.LeftBytes / 8);
  bool IsStale = Limits.sinceLast(AgeNs) >= 10 * Millisecond;
  return IsClosingIn ? Limits.allows(AgeNs, 50) : IsStale && Limits.allows(AgeNs, 2000);
}

/// Best when RSS has changed and come to rest.
bool walkIsDue(uint64_t AgeNs, uint64_t Rss) {
  // Faulting a page in costs the program many times what a walk spends on it.
  constexpr uint64_t FreeNsPerPage = 100;
  uint64_t Walked = sumOf(TheSamples->Walks[TheSamples->WholeHalf % 2].Bytes);
  uint64_t Change = distance(Rss, Walked);
  bool IsAtRest = AgeNs >= ChangedAtNs + (30 * Millisecond);
  // The last walk before a kill for lack of memory should not be an old one.
  bool IsNearLimit = Rss > Walked && Change > TheSamples->Nearest.LeftBytes &&
                     TheSamples->Nearest.Kind != LimitKind::Unknown;
  bool IsWanted = Change > 3 * Walked || ((IsAtRest || IsNearLimit) && Change > Walked / 16) ||
                  Walks.sinceLast(AgeNs) >= (Change > Walked / 256 ? Second : 10 * Second);
  // Each thread's stack is two more mappings to read, and a walk holds up the making of new ones.
  constexpr uint64_t NsPerThread = 50'000;
  uint64_t FreeNs = (10 * Millisecond) + (HighestRss / pageSize() * FreeNsPerPage);
  uint64_t ThreadsNs = load(TheHeader->NewestThread)->Index * NsPerThread;
  return IsWanted && Walks.allows(AgeNs, 1000, FreeNs - std::min(ThreadsNs, 10 * Millisecond));
}

void takeWhatIsDue(uint64_t AgeNs) {
  uint64_t Rss = 0;
  Readings.spend(AgeNs, [&] { Rss = readRss(); });
  if (Rss == 0)
    return;
  if (HighestRss != 0 && Rss > HighestRss && Charges.allows(AgeNs, 1000, 10 * Millisecond))
    Charges.spend(AgeNs, [&] { chargeGrowth(*TheSamples, Rss - HighestRss); });
  if (limitsAreDue(AgeNs, Rss)) {
    Limits.spend(AgeNs, [] { readCountersAndLimits(*TheSamples); });
    RssAtLimits = Rss;
  }
  if (distance(Rss, TheSamples->RssBytes) > Rss / 1024)
    ChangedAtNs = AgeNs;
  noteRss(Rss);
  if (walkIsDue(AgeNs, Rss))
    Walks.spend(AgeNs, [] { walkPages(*TheSamples); });
}

/// The gap grows with the run, so that the free time is not all gone at its start.
bool readingIsDue(uint64_t AgeNs) {
  uint64_t Gap = std::clamp(AgeNs / 100, Millisecond, 20 * Millisecond);
  return Readings.sinceLast(AgeNs) >= Gap && Readings.allows(AgeNs, 1000, 10 * Millisecond);
}

} // namespace

void prepareMemorySamples(Thread &First) {
  Lock = 0;
  FirstThread = &First;
  HighestRss = RssAtLimits = ChangedAtNs = 0;
  for (Budget *Job : {&Readings, &Charges, &Limits, &Walks})
    Job->reset();
  TheSamples = TheSettings.IsDisabled ? nullptr : allocate<MemorySamples>(First, Part::Samples);
  if (TheSamples)
    addSection(TheHeader->Sections, *TheSamples);
}

void sampleMemory() {
  SignalsBlocked Blocked;
  if (!TheSamples || !Blocked.isInEffect())
    return;
  // A crash may have written over the lock.
  for (uint64_t Began = monotonicNs(); !replace(Lock, 0, 1); pauseBriefly())
    if (monotonicNs() - Began > Second)
      return;
  uint64_t Rss = walkPages(*TheSamples);
  Rss = Rss != 0 ? Rss : readRss();
  readCountersAndLimits(*TheSamples);
  if (Rss != 0)
    noteRss(Rss);
  store(Lock, 0);
}

uint64_t readHeadroom() {
  constexpr int MostPauses = 20;
  SignalsBlocked Blocked;
  for (int Pauses = 0; TheSamples && Pauses < MostPauses; ++Pauses, pauseBriefly()) {
    if (!replace(Lock, 0, 1))
      continue;
    readCountersAndLimits(*TheSamples);
    Headroom Nearest = TheSamples->Nearest;
    store(Lock, 0);
    return Nearest.Kind != LimitKind::Unknown ? Nearest.LeftBytes : UnknownBytes;
  }
  return UnknownBytes;
}

void watchMemory() {
  uint64_t Ticks = std::max(readClock(), TheHeader->StartTicks) - TheHeader->StartTicks;
  auto AgeNs = static_cast<uint64_t>(__uint128_t{Ticks} * load(TheHeader->NsPerTickQ32) >> 32);
  if (TheSamples && readingIsDue(AgeNs) && replace(Lock, 0, 1)) {
    takeWhatIsDue(AgeNs);
    store(Lock, 0);
  }
}

void *reserveForSamples(uint64_t Size) {
  void *Memory = reserve(Size, /*IsOptional=*/true);
  if (Memory)
    bytesOf(*FirstThread, Part::Samples) += Size;
  return Memory;
}

} // namespace tally::rt
