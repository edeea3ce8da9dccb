// Reading a CPU clock is where a thread loses its core. That wait is not the next function's.
//
// RUN: %tally-cc -O2 %s -o %t && env TALLY_METRICS=cpu TALLY_TIMING=exact %t
// RUN: %facts --check 'self("nothing") + self("main") < self("work") / 2' > /dev/null

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <pthread.h>
#include <sched.h>

static volatile int IsDone;

KEPT void nothing(void) { WORK(); }
KEPT void work(void) {
  for (volatile int Spin = 0; Spin < 400000; Spin = Spin + 1) {
  }
}

static void *compete(void *Argument) {
  while (!IsDone) {
  }
  return Argument;
}

int main(void) {
  cpu_set_t One;
  CPU_ZERO(&One);
  CPU_SET(sched_getcpu(), &One);
  sched_setaffinity(0, sizeof(One), &One);
  pthread_t Rival;
  pthread_create(&Rival, NULL, compete, NULL);
  REPEAT(400) work(), nothing();
  IsDone = 1;
  pthread_join(Rival, NULL);
}
