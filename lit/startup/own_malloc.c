// The program's own malloc may be a thread's first probed call, and Tally's use of it is not
// counted: libc calls calloc once for each of the program's threads.
//
// RUN: %run-cc %O -pthread %s && %facts | FileCheck %s
// CHECK: function calloc calls=8
// CHECK: function malloc calls=8
// CHECK-NOT: tally-watcher
// CHECK: threads count=9

#include "../Inputs/own_malloc.h"

__attribute__((no_instrument_function)) static void *unprobed(void *Unused) { return malloc(8); }

int main(void) {
  pthread_t Threads[8];
  REPEAT(8) pthread_create(&Threads[Round], NULL, unprobed, NULL);
  REPEAT(8) pthread_join(Threads[Round], NULL);
}
