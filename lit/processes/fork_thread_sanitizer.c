// ThreadSanitizer lets the child of a program with one thread start threads, watcher or not.
//
// RUN: export TSAN_OPTIONS=atexit_sleep_ms=0 && %run-cc %O -fsanitize=thread %s
// RUN: %facts | FileCheck %s
// CHECK: function inChild calls=1

#include "Inputs/children.h"

#include <pthread.h>

KEPT void *inChild(void *Unused) { return WORK(), Unused; }

int main(void) {
  pid_t Child = fork();
  if (Child != 0) {
    await(Child);
    return 0;
  }
  pthread_t Thread;
  pthread_create(&Thread, NULL, inChild, NULL);
  pthread_join(Thread, NULL);
}
