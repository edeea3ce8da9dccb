// See clock.h.

#include "rt/calls/clock.h"

#include "rt/os/system.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <ctime>

namespace tally::rt {

bool UsesCycleCounter;

namespace {

using Wide = __uint128_t;

constexpr uint64_t One = uint64_t{1} << 32;

// The two clocks at one instant.
uint64_t OriginTicks;
uint64_t OriginNs;
uint64_t NsPerTickQ32;
/// Unless it is 0, what the clock shows for good.
uint64_t StoppedAt;

/// The kernel withdraws the counter when it finds that processors disagree.
bool kernelTrustsCycleCounter() {
  char Room[256];
  std::string_view Sources = readFile(
      "/sys/devices/system/clocksource/clocksource0/available_clocksource", Room, sizeof(Room));
  return Sources.empty() || contains(Sources, viewOf(CycleCounterSource));
}

/// Reads both clocks, again if something came between them.
void readBoth(uint64_t &Ticks, uint64_t &Ns, clockid_t Kernels = CLOCK_MONOTONIC) {
  uint64_t Narrowest = UINT64_MAX;
  for (int Try = 0; Try < 3; ++Try) {
    uint64_t Before = readClock();
    uint64_t Now = nsOn(Kernels);
    uint64_t Width = readClock() - Before;
    if (Width < Narrowest) {
      Narrowest = Width;
      Ticks = Before + (Width / 2);
      Ns = Now;
    }
  }
}

} // namespace

uint64_t monotonicNs() { return nsOn(CLOCK_MONOTONIC); }

void readClockAndDate(uint64_t &Ticks, uint64_t &UnixNs) {
  readBoth(Ticks, UnixNs, CLOCK_REALTIME);
}

uint64_t ticksIn(uint64_t Ns) {
  uint64_t Rate = load(NsPerTickQ32);
  return Rate == One ? Ns : static_cast<uint64_t>((Wide{Ns} << 32) / Rate);
}

uint64_t readMonotonicTicks() {
  // It is asked afterwards, as the clock is stopped before its system call is forbidden.
  uint64_t Ticks = OriginTicks + ticksIn(monotonicNs() - OriginNs);
  uint64_t Stopped = load(StoppedAt);
  return Stopped != 0 ? Stopped : Ticks;
}

void leaveCycleCounter() {
  if (!load(UsesCycleCounter))
    return;
  readBoth(OriginTicks, OriginNs);
  store(UsesCycleCounter, false);
  store(TheHeader->Source, layout::Clock::Monotonic);
}

void setClockStopped(bool IsStopped) { store(StoppedAt, IsStopped ? readClock() : 0); }

void startClock() {
  NsPerTickQ32 = One;
  UsesCycleCounter =
      !TheSettings.AvoidsCycleCounter && cycleCounterIsInvariant() && kernelTrustsCycleCounter();
  if (UsesCycleCounter)
    readBoth(OriginTicks, OriginNs);
}

void calibrateClock() {
  if (load(UsesCycleCounter) && !load(SystemCallsAreForbidden)) {
    uint64_t Ticks = 0;
    uint64_t Ns = 0;
    readBoth(Ticks, Ns);
    if (Ticks > OriginTicks && Ns > OriginNs)
      store(NsPerTickQ32,
            static_cast<uint64_t>((Wide{Ns - OriginNs} << 32) / (Ticks - OriginTicks)));
  }
  store(TheHeader->NsPerTickQ32, load(NsPerTickQ32));
  store(TheHeader->Source,
        load(UsesCycleCounter) ? layout::Clock::CycleCounter : layout::Clock::Monotonic);
  store(TheHeader->LastAliveTicks, readClock());
}

uint64_t clockSteppedBack(uint64_t Before, uint64_t Now) {
  // Reads on two processors may be out of order by a little.
  constexpr uint64_t Tolerance = 10'000;
  if (load(UsesCycleCounter) && Before - Now > ticksIn(Tolerance) &&
      !load(SystemCallsAreForbidden)) {
    OriginNs = monotonicNs();
    OriginTicks = Before;
    store(UsesCycleCounter, false);
    store(TheHeader->Source, layout::Clock::Monotonic);
    raiseFlag(layout::ClockSteppedBack);
  }
  return Before;
}

} // namespace tally::rt
