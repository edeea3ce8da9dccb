// Prints the nanoseconds that each use of a region takes, in its quickest round.

#include <stdio.h>
#include <tally/tally.h>
#include <time.h>

enum { Rounds = 20, Uses = 20000 };

static volatile unsigned long Sink;
static char Name[] = "made by hand";

__attribute__((noinline)) void empty(void) { __asm__ volatile(""); }
__attribute__((noinline)) void start(void) { TALLY_BEGIN("wrapped"); }
__attribute__((noinline)) void stop(void) { TALLY_END("wrapped"); }

static double now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return ((double)Time.tv_sec * 1e9) + (double)Time.tv_nsec;
}

#define MEASURE(Label, Use)                                                                        \
  do {                                                                                             \
    double Best = 1e9;                                                                             \
    for (int Round = 0; Round < Rounds; ++Round) {                                                 \
      double Began = now();                                                                        \
      for (int I = 0; I < Uses; ++I) {                                                             \
        Use;                                                                                       \
      }                                                                                            \
      double Each = (now() - Began) / Uses;                                                        \
      Best = Each < Best ? Each : Best;                                                            \
    }                                                                                              \
    printf("%s %f\n", Label, Best);                                                                \
  } while (0)

int main(void) {
  MEASURE("clock", Sink = __builtin_ia32_rdtsc());
  MEASURE("scope", TALLY_REGION("scope"));
  MEASURE("pair", TALLY_BEGIN("pair"); TALLY_END("pair"));
  MEASURE("named", TALLY_REGION(Name));
  MEASURE("value", TALLY_VALUE("value", I));
  {
    TALLY_REGION("calls");
    MEASURE("call", empty());
  }
  MEASURE("wrapped", start(); stop());
  start();
  MEASURE("diverted", empty());
  stop();
}
