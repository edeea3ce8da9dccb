// Threads that are too short for a sample keep their CPU time, and leave no timer behind.
//
// RUN: %tally-cc -O2 %s -o %t && %t > %t.ms
// RUN: %facts --check "0.9 < report['processes'][0]['cpu_ns'] / $(cat %t.ms)e6 < 1.1" \
// RUN:   --check "total_cpu('task') > 0.3 * $(cat %t.ms)e6" > /dev/null

#include "../Inputs/burn.h"

#include <pthread.h>
#include <stdio.h>

static long UsedNs;

static void add_own_time(void) {
  struct timespec Used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  UsedNs += Used.tv_sec * 1000000000 + Used.tv_nsec;
}

KEPT void *task(void *Argument) {
  struct timespec Used = {0, 0};
  while (Used.tv_nsec < 1000000) {
    for (volatile int Spin = 0; Spin < 20000; Spin = Spin + 1) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  }
  add_own_time();
  return Argument;
}

int main(void) {
  for (int I = 0; I < 300; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, task, NULL);
    pthread_join(Thread, NULL);
  }
  add_own_time();
  printf("%ld\n", UsedNs / 1000000);

  int Timers = 0;
  char Line[256];
  for (FILE *List = fopen("/proc/self/timers", "r"); List && fgets(Line, sizeof(Line), List);)
    Timers += Line[0] == 'I';
  return Timers > 1;
}
