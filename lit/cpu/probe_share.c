// The probes' cost is a share of CPU time, so idle threads do not hide it.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && env TALLY_TIMING=exact %t
// RUN: %tally report | FileCheck %s
//
// CHECK: 61 threads
// CHECK: Probes took about {{[0-9][0-9]+}}% of the CPU time

#include <pthread.h>
#include <unistd.h>

volatile int Sink;
__attribute__((noinline)) void tiny(void) { Sink = 1; }

void *idle(void *Unused) {
  pause();
  return Unused;
}

int main(void) {
  pthread_t Thread;
  for (int I = 0; I < 60; ++I)
    pthread_create(&Thread, 0, idle, 0);
  for (int I = 0; I < 5000000; ++I)
    tiny();
}
