// Functions that use up known amounts of what metrics count.

#ifndef TALLY_LIT_METRICS_CONSUME_H
#define TALLY_LIT_METRICS_CONSUME_H

#include "../../Inputs/subject.h"

#include <sys/mman.h>
#include <time.h>

enum { PageBytes = 4096 };

static inline char *freshPages(long Count) {
  char *Pages =
      mmap(0, Count * PageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(Pages, Count * PageBytes, MADV_NOHUGEPAGE);
  return Pages;
}

static inline long cpuNs(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return (Now.tv_sec * 1000000000) + Now.tv_nsec;
}

KEPT static void touch(long Count) {
  volatile char *Pages = freshPages(Count);
  REPEAT(Count) Pages[Round * PageBytes] = 1;
}

KEPT static void burn(long Milliseconds) {
  for (long End = cpuNs() + (Milliseconds * 1000000); cpuNs() < End;)
    REPEAT(50000) WORK();
}

#endif
