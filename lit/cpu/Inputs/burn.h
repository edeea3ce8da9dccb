// Uses the processor for a given time, whatever the machine's speed and load.

#include <time.h>

static volatile unsigned long Sink;

static inline __attribute__((always_inline)) long cpuMs(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000 + Now.tv_nsec / 1000000;
}

// As a macro, all of its code is on the line that uses it. A round is long, since reading the clock
// is slow in some virtual machines.
#define BURN(Ms)                                                                                   \
  for (long End = cpuMs() + (Ms); cpuMs() < End;)                                                  \
    for (int Round = 0; Round < 2000000; ++Round)                                                  \
  Sink = Sink + 1
