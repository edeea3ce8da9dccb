// A thousand threads that live at once each get a row, and no call is lost between them.
//
// RUN: %run-cc %O -pthread %s && %facts | FileCheck %s
// CHECK: function step calls=1000000
// CHECK: function worker calls=1000
// CHECK: threads count=1001

#include "../Inputs/subject.h"

#include <pthread.h>

enum { Count = 1000 };
static pthread_barrier_t AllStarted;

KEPT void step(void) { WORK(); }

KEPT void *worker(void *Unused) {
  pthread_barrier_wait(&AllStarted);
  REPEAT(1000) step();
  return Unused;
}

int main(void) {
  pthread_t Threads[Count];
  pthread_barrier_init(&AllStarted, NULL, Count);
  REPEAT(Count) pthread_create(&Threads[Round], NULL, worker, NULL);
  REPEAT(Count) pthread_join(Threads[Round], NULL);
}
