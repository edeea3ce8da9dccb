// Sleeps for some seconds beside some idle threads, then prints the share of a core that the
// process used meanwhile. With no arguments it is an empty program.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void *waitForEver(void *Unused) {
  pause();
  return Unused;
}

static double cpuSeconds(void) {
  struct timespec Used;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Used);
  return (double)Used.tv_sec + ((double)Used.tv_nsec / 1e9);
}

int main(int Count, char **Arguments) {
  if (Count < 3)
    return 0;
  int Seconds = atoi(Arguments[1]);
  for (int Threads = atoi(Arguments[2]); Threads > 0; --Threads) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, waitForEver, NULL);
  }
  double Before = cpuSeconds();
  sleep(Seconds);
  printf("%.5f\n", (cpuSeconds() - Before) / Seconds);
  return 0;
}
