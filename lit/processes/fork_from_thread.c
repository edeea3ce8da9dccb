// The child of a thread other than the first has that thread alone, and ends when it returns.
//
// RUN: %run-cc %O -pthread %s && %facts --check 'not report["notes"]' | FileCheck %s
// CHECK: path forker > inChild calls=5
// CHECK-COUNT-2: process ended=exit
// CHECK: threads count=3

#include "Inputs/children.h"

#include <pthread.h>

KEPT void inChild(void) { WORK(); }

KEPT void *forker(void *Unused) {
  pid_t Child = fork();
  if (Child != 0)
    await(Child);
  else
    REPEAT(5) inChild();
  return Unused;
}

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, forker, NULL);
  pthread_join(Thread, NULL);
}
