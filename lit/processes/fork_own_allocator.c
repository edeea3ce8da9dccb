// A child gets its watcher even if the program's allocator is locked across fork.
//
// RUN: %run-cc %O -pthread %s
// RUN: %facts --check 'not report["notes"]' --check 'row("inChild")["samples"] > 0' | FileCheck %s
// CHECK: function lockHeap calls=1
// CHECK: function unlockHeap calls=2
// CHECK: threads count=2

#include "../Inputs/own_malloc.h"
#include "Inputs/children.h"

KEPT void lockHeap(void) { pthread_mutex_lock(&HeapLock); }
KEPT void unlockHeap(void) { pthread_mutex_unlock(&HeapLock); }
KEPT void inChild(void) { REPEAT(50000000) WORK(); }

int main(void) {
  pthread_atfork(lockHeap, unlockHeap, unlockHeap);
  pid_t Child = fork();
  if (Child != 0)
    await(Child);
  else
    inChild();
}
