// Work that takes a known CPU time, however busy the machine is.

#ifndef BURN_H
#define BURN_H

#include "../../Inputs/subject.h"

#include <time.h>

static inline __attribute__((always_inline)) long cpu_ms(void) {
  struct timespec Used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return Used.tv_sec * 1000 + Used.tv_nsec / 1000000;
}

/// Repeats the statement that follows for at least Ms of the thread's CPU time.
#define FOR_CPU_MS(Ms) for (long End = cpu_ms() + (Ms) + 1; cpu_ms() < End;)

/// Spends nearly all of Ms in the function that it stands in.
#define BURN(Ms)                                                                                   \
  FOR_CPU_MS(Ms)                                                                                   \
  for (volatile int Spin = 0; Spin < 200000; Spin = Spin + 1) {                                    \
  }

#endif
