// The program's own operator new, behind a mutex, may be a thread's first probed call.
//
// RUN: %run-cxx %O -pthread %s && %facts | FileCheck %s
// CHECK: function _Znwm calls=8
// CHECK-SAME: native=0

#include "../Inputs/subject.h"

#include <cstdlib>
#include <pthread.h>

static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;

[[gnu::noinline]] void *operator new(size_t Size) {
  pthread_mutex_lock(&Lock);
  void *Block = std::malloc(Size);
  pthread_mutex_unlock(&Lock);
  return Block;
}

[[gnu::no_instrument_function]] static void *unprobed(void *) { return new int; }

int main() {
  pthread_t Threads[8];
  REPEAT(8) pthread_create(&Threads[Round], nullptr, unprobed, nullptr);
  REPEAT(8) pthread_join(Threads[Round], nullptr);
}
