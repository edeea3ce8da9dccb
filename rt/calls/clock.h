// The clock behind all recorded times: the cycle counter where it can be trusted, else the
// monotonic clock. Ticks keep their length for the whole run.

#ifndef TALLY_RT_CALLS_CLOCK_H
#define TALLY_RT_CALLS_CLOCK_H

#include "rt/format/cycle_counter.h"
#include "rt/os/machine.h"

namespace tally::rt {

[[gnu::visibility("hidden")]] extern bool UsesCycleCounter;

uint64_t readMonotonicTicks();
inline uint64_t readClock() {
  return __builtin_expect(UsesCycleCounter, true) ? readCycleCounter() : readMonotonicTicks();
}

void startClock();
/// Works out the length of a tick from the run so far, and notes that the process is alive.
void calibrateClock();
/// For a program that is about to make the cycle counter fault.
void leaveCycleCounter();
/// Holds the monotonic clock where it is, for a process that may not read it.
void setClockStopped(bool IsStopped);
uint64_t ticksIn(uint64_t Ns);
uint64_t monotonicNs();
/// At one instant, since a reader places the times of different processes by their dates.
void readClockAndDate(uint64_t &Ticks, uint64_t &UnixNs);
/// For a thread that has read Now after reading Before. Returns the time to go on with.
uint64_t clockSteppedBack(uint64_t Before, uint64_t Now);

} // namespace tally::rt

#endif
