// Most of these threads end before their first sample. Their time goes where that of the others did.
//
// RUN: %clang -O2 -pthread %s -o %t && %tally run -o /dev/null -- %t
// RUN: %facts --check 'total_cpu("crunch") > 0.8 * total_cpu("task") > 0' > /dev/null

#include "../Inputs/burn.h"

#include <pthread.h>

KEPT void crunch(void) {
  for (volatile int Spin = 0; Spin < 500000; Spin = Spin + 1) {
  }
}

KEPT void *task(void *Argument) {
  crunch();
  Sink = 0;
  return Argument;
}

int main(void) {
  for (int I = 0; I < 250; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, task, NULL);
    pthread_join(Thread, NULL);
  }
}
