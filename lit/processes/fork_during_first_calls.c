// Forks neither hang nor miscount while other threads start and make their first calls.
//
// RUN: %tally-cc %O -pthread -DCOUNT=100 %s -o %t && %t
// RUN: %facts --check 'not report["partial"]' --check 'len(report["processes"]) == 101' \
// RUN:   --check 'calls("first") == calls("fresh")' | FileCheck %s
// CHECK: path main > inChild calls=100

#include "Inputs/children.h"

#include <pthread.h>

#ifndef COUNT
#define COUNT 1000
#endif

static _Atomic int IsDone;

KEPT void first(void) { WORK(); }
KEPT void inChild(void) { WORK(); }

KEPT void *fresh(void *Unused) {
  first();
  return Unused;
}

KEPT void *spawner(void *Unused) {
  while (!IsDone) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, fresh, NULL);
    pthread_join(Thread, NULL);
  }
  return Unused;
}

int main(void) {
  pthread_t Threads[2];
  REPEAT(2) pthread_create(&Threads[Round], NULL, spawner, NULL);
  REPEAT(COUNT) {
    pid_t Child = fork();
    if (Child == 0) {
      inChild();
      _exit(0);
    }
    await(Child);
  }
  IsDone = 1;
  REPEAT(2) pthread_join(Threads[Round], NULL);
}
