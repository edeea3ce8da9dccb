// Perf events keep out of the way of the program's descriptors, and survive what it does to them.
//
// REQUIRES: perf-events
// RUN: %tally-cc -O2 %s -o %t -pthread && export TALLY_METRICS=task-clock,cpu-clock,cpu
// RUN: (ulimit -n 256 && %t 2>&1) | count 0
// RUN: %facts --check 'calls("burn") == 41' \
// RUN:   --check 'row("burn")["metrics"]["task-clock"]["total"] >= 0.8 * 41e6' \
// RUN:   --check 'row("burn")["metrics"]["cpu-clock"]["total_complete"]'
//
// RUN: (ulimit -n 256 && %t closes 2>&1) | count 0
// RUN: %facts --check 'row("burn")["metrics"]["task-clock"]["total"] >= 0.8 * 10e6' \
// RUN:   --check 'not row("main")["metrics"]["task-clock"]["total_complete"]' \
// RUN:   --check 'row("main")["metrics"]["cpu"]["total_complete"]'
// RUN: %tally report | grep 'Some threads did not count task-clock, cpu-clock'
//
// RUN: (ulimit -n 32 && %t at once 2>&1) | FileCheck %s
// CHECK: warning: cannot count perf events on some threads: there are too few file descriptors
// CHECK-NOT: warning

#include "Inputs/consume.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>

static pthread_barrier_t Together;

static void *work(void *Unused) {
  burn(1);
  pthread_barrier_wait(&Together);
  return 0;
}

static void runThreads(int AtOnce, int Rounds) {
  pthread_t Threads[8];
  pthread_barrier_init(&Together, 0, AtOnce);
  REPEAT(Rounds) {
    for (int I = 0; I < AtOnce; ++I)
      pthread_create(&Threads[I], 0, work, 0);
    for (int I = 0; I < AtOnce; ++I)
      pthread_join(Threads[I], 0);
  }
}

static int countHighDescriptors(void) {
  int Count = 0;
  for (int Descriptor = 128; Descriptor < 256; ++Descriptor)
    Count += fcntl(Descriptor, F_GETFD) == FD_CLOEXEC;
  return Count;
}

/// Puts a pipe where the events are. Nothing may be read from it.
static void replaceDescriptors(void) {
  int Ends[2];
  char Bytes[8];
  assert(pipe(Ends) == 0 && write(Ends[1], "data", 4) == 4);
  dup2(Ends[0], 192);
  dup2(Ends[0], 193);
  burn(10);
  close(Ends[1]);
  assert(read(192, Bytes, sizeof(Bytes)) == 4 && fcntl(193, F_GETFD) == 0);
}

int main(int Count, char **Arguments) {
  if (Count == 2) {
    replaceDescriptors();
    return 0;
  }
  if (Count == 3) {
    runThreads(8, 1);
    return 0;
  }
  runThreads(1, 40);
  assert(countHighDescriptors() == 2);
  if (fork() == 0) {
    burn(1);
    return countHighDescriptors() != 2;
  }
  int Status = 0;
  wait(&Status);
  return Status != 0;
}
