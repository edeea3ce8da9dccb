// After pthread_exit in main, the process ends with its last own thread and runs its exit handlers.
//
// RUN: %run-cc %O -pthread %s && %facts --check 'total("worker") >= 30e6' | FileCheck %s
// RUN: %run-cc %O -pthread -static %s && %facts | FileCheck %s
// CHECK: function atEnd calls=1
// CHECK: function worker calls=1
// CHECK: process ended=exit
// CHECK-NOT: tally-watcher

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

KEPT void atEnd(void) { puts("exit handler"); }

KEPT void *worker(void *Unused) {
  SLEEP_MS(30);
  puts("worker");
  return Unused;
}

int main(void) {
  pthread_t Thread;
  atexit(atEnd);
  pthread_create(&Thread, NULL, worker, NULL);
  pthread_exit(NULL);
}
