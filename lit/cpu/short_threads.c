// Neither the watcher nor a sample meets most of these threads. What the others have shown then keeps
// the time of hot callees from staying with their caller, and a sleep from passing for work.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && %t
// RUN: %facts --check 'cpu("step") > cpu("task") and cpu("step") > cpu("usleep")' > /dev/null

#include "../Inputs/subject.h"

#include <pthread.h>
#include <unistd.h>

KEPT void step(void) {
  for (int Spin = 0; Spin < 1000; ++Spin)
    Sink = Spin;
}

KEPT void *task(void *Argument) {
  REPEAT(2000) { step(); }
  usleep(2000);
  return Argument;
}

int main(void) {
  REPEAT(200) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, task, NULL);
    pthread_join(Thread, NULL);
  }
}
