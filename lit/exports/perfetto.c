// Chrome's trace engine nests the timeline as the calls were, with Tally's counts and totals.
//
// REQUIRES: devtools
// RUN: %tally-cc -O1 -pthread %s -o %t && env TALLY_TRACE=1 TALLY_TIMING=exact %t
// RUN: %export-check devtools | FileCheck %s --match-full-lines
// CHECK: main > descend > descend > descend > usleep: 1
// CHECK: worker > descend > descend > usleep: 1

#include "../Inputs/subject.h"

#include <pthread.h>

KEPT void descend(int Depth) {
  if (Depth > 1)
    descend(Depth - 1);
  else
    SLEEP_MS(1);
  WORK();
}

KEPT void *worker(void *Unused) {
  descend(2);
  return Unused;
}

int main(void) {
  pthread_t Worker;
  pthread_create(&Worker, NULL, worker, NULL);
  descend(3);
  pthread_join(Worker, NULL);
}
