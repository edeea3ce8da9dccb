// The profile of a hung process names the cycle, while it runs and after it is killed. A thread
// that only waits for one of the cycle's locks is no part of it.
//
// RUN: %tally-cc %O %s -o %t
// RUN: (env TALLY_LOCKS=1 %t & echo $! > %t.pid) && trap 'kill -9 $(cat %t.pid) || true' EXIT
// RUN: for try in $(seq 300); do %tally report --locks > %t.live 2>&1 && grep -q Deadlock %t.live && \
// RUN:   grep -q 'in bystander' %t.live && break; sleep 0.05; done
// RUN: FileCheck %s --check-prefixes=CHECK,OTHER < %t.live
// RUN: kill -9 $(cat %t.pid) && env COLUMNS=200 %tally report | FileCheck %s
// RUN: %tally report | grep "is deadlocked: 2 threads wait for one another"
// RUN: %rows deadlocks --check 'len(rows) == 1 and len(rows[0]["cycle"]) == 2' | FileCheck %s --check-prefix=JSON
// RUN: %rows locks --check 'row("Left")["wait_ns"] >= 10e6 and row("Left")["holders"][0]["symbol"] == "leftFirst"' \
// RUN:   --check 'row("Left")["contended"] == 2 and row("Right")["contended"] == row("Right")["acquired"] == 1'
//
// OTHER: Still waiting:
// OTHER-NEXT: in bystander {{.*}} for Left
// CHECK: Deadlock in process {{[0-9]+}}: a cycle of 2 threads
// CHECK-DAG: in leftFirst (deadlock.c:{{[0-9]+}}) for Right
// CHECK-DAG: in rightFirst (deadlock.c:{{[0-9]+}}) for Left
// JSON: cycle {{.*}} lock=Right {{.*}} symbol=leftFirst
// JSON-NEXT: holder {{.*}} symbol=rightFirst

#include "../Inputs/subject.h"

#include <pthread.h>

pthread_mutex_t Left = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t Right = PTHREAD_RWLOCK_INITIALIZER;
pthread_barrier_t BothHeld;

KEPT void *rightFirst(void *Unused) {
  pthread_rwlock_rdlock(&Right);
  pthread_barrier_wait(&BothHeld);
  pthread_mutex_lock(&Left);
  return Unused;
}

KEPT void *bystander(void *Unused) {
  pthread_barrier_wait(&BothHeld);
  pthread_mutex_lock(&Left);
  return Unused;
}

KEPT void leftFirst(void) {
  pthread_mutex_lock(&Left);
  pthread_barrier_wait(&BothHeld);
  pthread_rwlock_wrlock(&Right);
  WORK();
}

int main(void) {
  alarm(60);
  pthread_barrier_init(&BothHeld, NULL, 3);
  pthread_t Other;
  pthread_create(&Other, NULL, rightFirst, NULL);
  pthread_create(&Other, NULL, bystander, NULL);
  leftFirst();
}
