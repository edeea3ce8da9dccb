// Work that takes a known CPU time, however busy the machine is.

#ifndef TALLY_LIT_BURN_H
#define TALLY_LIT_BURN_H

#include "subject.h"

#include <sys/resource.h>
#include <time.h>

static inline __attribute__((always_inline)) long cpu_ms(void) {
  struct timespec Used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return Used.tv_sec * 1000 + Used.tv_nsec / 1000000;
}

/// It may be a tick behind. Reading the exact clock in a loop would end the thread's turns between
/// ticks, so that on a busy machine hardly any tick would find it running.
static inline __attribute__((always_inline)) long rough_cpu_ms(void) {
  enum { OfThread = 1 };
  struct rusage Used;
  getrusage((__rusage_who_t)OfThread, &Used);
  return (Used.ru_utime.tv_sec + Used.ru_stime.tv_sec) * 1000 +
         (Used.ru_utime.tv_usec + Used.ru_stime.tv_usec) / 1000;
}

/// Repeats the statement that follows for at least Ms of the thread's CPU time.
#define FOR_CPU_MS(Ms) for (long End = cpu_ms() + (Ms) + 1; rough_cpu_ms() < End;)

/// Spends nearly all of Ms in the function that it stands in.
#define BURN(Ms)                                                                                   \
  FOR_CPU_MS(Ms)                                                                                   \
  for (volatile int Spin = 0; Spin < 200000; Spin = Spin + 1) {                                    \
  }

#endif
