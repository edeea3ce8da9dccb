// Prints the nanoseconds that a clock read and each kind of event take, with as many threads
// logging at once as its argument says. Each thread prints its best round.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tally/tally.h>
#include <time.h>

enum { Events = 50000, Rounds = 8, MostThreads = 8 };

static pthread_barrier_t Together;

static double nowNs(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return ((double)Now.tv_sec * 1e9) + (double)Now.tv_nsec;
}

#define MEASURE(Name, Statement)                                                                   \
  do {                                                                                             \
    double Best = 1e18;                                                                            \
    for (int Round = 0; Round < Rounds; ++Round) {                                                 \
      pthread_barrier_wait(&Together);                                                             \
      double Start = nowNs();                                                                      \
      for (int I = 0; I < Events; ++I) {                                                           \
        Statement;                                                                                 \
      }                                                                                            \
      Best = __builtin_fmin(Best, nowNs() - Start);                                                \
    }                                                                                              \
    printf("%s %.2f\n", Name, Best / Events);                                                      \
  } while (0)

static void *measureAll(void *Unused) {
  MEASURE("clock", __builtin_ia32_rdtsc());
  MEASURE("two", TALLY_LOG("row %d of %d is done", I, Events));
  MEASURE("five", TALLY_LOG("step %d: sent %d bytes to rank %d with tag %d; %d requests are open",
                            I, 1, 2, 3, 4));
  MEASURE("real", TALLY_LOG("step %d: residual %g", I, 1e-9));
  MEASURE("string", TALLY_LOG("row %d of %s", I, "sixteen letters."));
  MEASURE("mark", TALLY_MARK("step %d", I));
  return Unused;
}

int main(int Count, char **Arguments) {
  int Threads = atoi(Arguments[Count - 1]);
  pthread_t Others[MostThreads];
  pthread_barrier_init(&Together, NULL, Threads);
  for (int I = 1; I < Threads; ++I)
    pthread_create(&Others[I], NULL, measureAll, NULL);
  measureAll(NULL);
  for (int I = 1; I < Threads; ++I)
    pthread_join(Others[I], NULL);
}
