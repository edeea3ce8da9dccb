// Past the first 256, ended threads share rows, so memory does not grow with them.
//
// RUN: %tally-cc %O -pthread -DCOUNT=5000 %s -o %t && %t
// RUN: %facts --check 'len(report["threads"]) < 300' \
// RUN:   --check 'sum(one["members"] for one in report["threads"]) == 5001' \
// RUN:   --check 'report["memory"]["tool"]["total_bytes"] < 1e6' | FileCheck %s
// CHECK: function step calls=15000
// CHECK: function worker calls=5000

#include "../Inputs/subject.h"

#include <pthread.h>

#ifndef COUNT
#define COUNT 100000
#endif

KEPT void step(void) { WORK(); }

KEPT void *worker(void *Unused) {
  REPEAT(3) step();
  return Unused;
}

int main(void) {
  REPEAT(COUNT) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, worker, NULL);
    pthread_join(Thread, NULL);
  }
}
