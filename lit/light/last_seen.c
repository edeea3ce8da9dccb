// With no position to go by, the latest sample says where a thread was when its process ended.
//
// RUN: %tally-cc -O2 --tally-light -pthread %s -o %t && not --crash %t 2> %t.words
// RUN: grep '`tally report` has the path' %t.words
// RUN: %tally report | FileCheck %s
// RUN: %clang -O2 -pthread %s -o %t.plain && not --crash %tally run -- %t.plain 2>&1 | FileCheck %s
// CHECK-DAG: [crashed] was last seen in main > stumble
// CHECK-DAG: was last seen in sleeper > nap > {{.*}}pause

#include "../Inputs/subject.h"

#include <pthread.h>
#include <unistd.h>

KEPT void nap(void) {
  pause();
  Sink = 0;
}

KEPT void *sleeper(void *Argument) {
  nap();
  Sink = 0;
  return Argument;
}

KEPT void stumble(int *Place) { *Place = 1; }

int main(int Count, char **Words) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, sleeper, NULL);
  usleep(400000);
  stumble((int *)Words[Count]);
  Sink = 0;
}
