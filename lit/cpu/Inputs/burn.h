// Uses the processor for a given time, whatever the machine's speed and load.

#include <time.h>

static volatile unsigned long Sink;

static inline __attribute__((always_inline)) long cpuMs(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000 + Now.tv_nsec / 1000000;
}

// As a macro, all of its code is on the line that uses it.
#define BURN(Ms)                                                                                   \
  for (long End = cpuMs() + (Ms); cpuMs() < End;)                                                  \
    for (int Round = 0; Round < 300000; ++Round)                                                   \
  Sink = Sink + 1
