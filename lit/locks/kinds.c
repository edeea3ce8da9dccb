// Each kind of lock is counted and answers as it does without Tally. Waiting for a condition is no
// contention, a wait that times out is counted apart, and a child counts only its own.
//
// RUN: export TALLY_LOCKS=1
// RUN: %run-cc %O %s && %rows locks | FileCheck %s
//
// CHECK-DAG: name=Checked kind=mutex new_locks=1 acquired=1 contended=0 timed_out=0 wait_ns=0
// CHECK-DAG: name=Recursive kind=mutex new_locks=1 acquired=40 contended=0
// CHECK-DAG: name=Robust kind=mutex new_locks=1 acquired=2 contended=0
// CHECK-DAG: name=Table kind=rwlock new_locks=1 acquired=3 contended=0 timed_out=1
// CHECK-DAG: name=Spin kind=spin new_locks=2 acquired=3 contended=0
// CHECK-DAG: name=Standard kind=mutex new_locks=1 acquired=1 contended=0
// CHECK-DAG: name=Queue+8 kind=mutex new_locks=2 acquired=2 contended=0 timed_out=0 wait_ns=0

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>

#define SHOW(Call) printf("%s: %d\n", #Call, Call)

pthread_mutex_t Checked, Recursive, Robust;
pthread_rwlock_t Table = PTHREAD_RWLOCK_INITIALIZER;
pthread_spinlock_t Spin;
mtx_t Standard;
struct {
  long Length;
  pthread_mutex_t Lock;
  pthread_cond_t Filled;
} Queue = {0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static struct timespec soon(void) {
  struct timespec Now;
  clock_gettime(CLOCK_REALTIME, &Now);
  Now.tv_nsec += 5000000;
  return (struct timespec){Now.tv_sec + Now.tv_nsec / 1000000000, Now.tv_nsec % 1000000000};
}

static void make(pthread_mutex_t *Lock, int Type, int Robustness) {
  pthread_mutexattr_t Settings;
  pthread_mutexattr_init(&Settings);
  pthread_mutexattr_settype(&Settings, Type);
  pthread_mutexattr_setrobust(&Settings, Robustness);
  pthread_mutex_init(Lock, &Settings);
}

static void *dieHolding(void *Lock) { return (void *)(long)pthread_mutex_lock(Lock); }

static void useMutexes(void) {
  make(&Checked, PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_STALLED);
  SHOW(pthread_mutex_lock(&Checked));
  SHOW(pthread_mutex_lock(&Checked));
  SHOW(pthread_mutex_trylock(&Checked));
  SHOW(pthread_mutex_unlock(&Checked));
  SHOW(pthread_mutex_unlock(&Checked));

  make(&Recursive, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_STALLED);
  REPEAT(40) SHOW(pthread_mutex_lock(&Recursive));
  REPEAT(41) SHOW(pthread_mutex_unlock(&Recursive));

  make(&Robust, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST);
  pthread_t Other;
  pthread_create(&Other, NULL, dieHolding, &Robust);
  pthread_join(Other, NULL);
  SHOW(pthread_mutex_lock(&Robust));
  SHOW(pthread_mutex_unlock(&Robust));
  REPEAT(2) SHOW(pthread_mutex_lock(&Robust));

  mtx_init(&Standard, mtx_plain);
  SHOW(mtx_lock(&Standard));
  SHOW(mtx_trylock(&Standard));
  SHOW(mtx_unlock(&Standard));
}

int main(void) {
  useMutexes();
  struct timespec Deadline = soon();
  SHOW(pthread_rwlock_timedrdlock(&Table, &(struct timespec){0, -1}));
  REPEAT(2) SHOW(pthread_rwlock_rdlock(&Table));
  SHOW(pthread_rwlock_timedwrlock(&Table, &Deadline));
  REPEAT(2) SHOW(pthread_rwlock_unlock(&Table));
  SHOW(pthread_rwlock_wrlock(&Table));

  pthread_spin_init(&Spin, PTHREAD_PROCESS_PRIVATE);
  REPEAT(2) SHOW(pthread_spin_lock(&Spin)), SHOW(pthread_spin_unlock(&Spin));
  pthread_spin_init(&Spin, PTHREAD_PROCESS_PRIVATE);
  REPEAT(2) SHOW(pthread_spin_trylock(&Spin));

  Deadline = soon();
  SHOW(pthread_mutex_lock(&Queue.Lock));
  SHOW(pthread_cond_timedwait(&Queue.Filled, &Queue.Lock, &Deadline));
  if (fork() == 0)
    _exit(pthread_mutex_unlock(&Queue.Lock) + pthread_mutex_lock(&Queue.Lock));
  int Status = -1;
  wait(&Status);
  SHOW(Status);
}
