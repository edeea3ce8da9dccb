// A detached thread may go on making records after the runtime has closed the profile.
//
// RUN: %run-cc %O -pthread %s && %facts --check 'not report["partial"]' | FileCheck %s
// RUN: env TALLY_PRINT=all %t 2>&1 | grep 'tally: threads'
// CHECK: function late calls=200
// CHECK: process ended=exit

#define _GNU_SOURCE
#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>

static pthread_barrier_t Turn;

KEPT void *late(void *Unused) {
  pthread_barrier_wait(&Turn);
  return Unused;
}

KEPT void step(void) { WORK(); }

KEPT void *detached(void *Unused) {
  for (;;)
    step();
  return Unused;
}

// Streams are flushed after all destructors.
static ssize_t flushLast(void *Cookie, const char *Bytes, size_t Size) {
  pthread_t Thread;
  pthread_barrier_init(&Turn, NULL, 201);
  REPEAT(200) pthread_create(&Thread, NULL, late, NULL);
  pthread_barrier_wait(&Turn);
  return Size;
}

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, detached, NULL);
  pthread_detach(Thread);
  fputc('x', fopencookie(NULL, "w", (cookie_io_functions_t){.write = flushLast}));
}
