// Probed code that runs as a thread ends is counted, in every round of key destructors, and also
// where the thread has run no probe before.
//
// RUN: %run-cxx %O -pthread %s && %facts | FileCheck %s
// CHECK: function fromKey calls=2400
// CHECK: function fromLocal calls=300
// CHECK: process ended=exit

#include "../Inputs/subject.h"

#include <pthread.h>

static pthread_key_t Key;

KEPT void fromLocal() { WORK(); }

// Setting the key again earns all four rounds.
KEPT void fromKey(void *Value) { pthread_setspecific(Key, Value); }

struct Local {
  ~Local() { fromLocal(); }
};

KEPT void *probed(void *) {
  thread_local Local Mine;
  pthread_setspecific(Key, &Key);
  return nullptr;
}

KEPT __attribute__((no_instrument_function)) void *unprobed(void *) {
  pthread_setspecific(Key, &Key);
  return nullptr;
}

int main() {
  pthread_key_create(&Key, fromKey);
  REPEAT(600) {
    pthread_t Thread;
    pthread_create(&Thread, nullptr, Round % 2 ? probed : unprobed, nullptr);
    pthread_join(Thread, nullptr);
  }
}
