// What a tick is, where Header::Source says Clock::CycleCounter.

#ifndef TALLY_RT_FORMAT_CYCLE_COUNTER_H
#define TALLY_RT_FORMAT_CYCLE_COUNTER_H

#include <cstdint>

namespace tally::rt {

inline uint64_t readCycleCounter() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  // AArch64's generic timer, which is far slower than the processor's clock on older machines.
  uint64_t Ticks = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(Ticks));
  return Ticks;
#endif
}

} // namespace tally::rt

#endif
