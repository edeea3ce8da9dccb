// A thread that exits or is cancelled deep in its stack keeps its value, its calls and its time.
//
// RUN: %run-cxx %O %s
// RUN: %facts --check 'total("exiting") >= 10e6 and total("cancelled") >= 10e6' \
// RUN:   --check 'total("exiting") + total("cancelled") + 30e6 <= total("main")' | FileCheck %s
// CHECK-DAG: path exiting > deep > pthread_exit calls=1
// CHECK-DAG: path exiting > cleanUp calls=1
// CHECK-DAG: path cancelled > deep > pthread_testcancel calls=1
// CHECK-DAG: path cancelled > cleanUp calls=1

#include "../Inputs/subject.h"

#include <cstdio>
#include <pthread.h>

KEPT void cleanUp() { WORK(); }

struct Guard {
  [[gnu::always_inline]] ~Guard() { cleanUp(); }
};

KEPT void deep(void *Value) {
  SLEEP_MS(10);
  if (Value)
    pthread_exit(Value);
  pthread_cancel(pthread_self());
  pthread_testcancel();
}

KEPT void *exiting(void *Value) {
  Guard Local;
  deep(Value);
  return nullptr;
}

KEPT void *cancelled(void * /*unused*/) {
  Guard Local;
  deep(nullptr);
  return nullptr;
}

int main() {
  pthread_t Thread;
  void *Result = nullptr;
  pthread_create(&Thread, nullptr, exiting, &Thread);
  pthread_join(Thread, &Result);
  printf("%d\n", Result == &Thread);
  pthread_create(&Thread, nullptr, cancelled, nullptr);
  pthread_join(Thread, &Result);
  printf("%d\n", Result == PTHREAD_CANCELED);
  SLEEP_MS(30);
}
