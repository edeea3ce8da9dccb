// A thread that waits for a lock has work to do, and one that waits for work has not.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && %t && %tally report | FileCheck %s
// CHECK:      busy threads wait in
// CHECK-NEXT: pthread_mutex_lock{{.*}} eager
// CHECK:      1 idle thread: {{.*}} blocked in pause

#include "../Inputs/burn.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;

KEPT void *eager(void *Argument) {
  pthread_mutex_lock(&Lock);
  return Argument;
}

KEPT void *lazy(void *Argument) {
  pause();
  return Argument;
}

int main(void) {
  pthread_t Thread;
  pthread_mutex_lock(&Lock);
  pthread_create(&Thread, NULL, eager, NULL);
  pthread_create(&Thread, NULL, lazy, NULL);
  BURN(300);
}
