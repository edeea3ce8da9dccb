// The page of a crashed run names every thread with its whole path, the one that crashed first. That
// thread's last line outlasts the lines of a busier one, and the paths that leak are on show.
//
// REQUIRES: browser
// RUN: %tally-cc -O1 -g -pthread %s -o %t
// RUN: not --crash env TALLY_HEAP=1 TALLY_EVENTS=20000 %t 2>/dev/null
// RUN: %tally report | FileCheck %s
// CHECK: crashed in ... > layer5 > layer6 > layer7 > parse, with signal 11
// CHECK: was ended by signal 11 (Segmentation fault):
// CHECK-NEXT: "loader" (tid {{[0-9]+}}) [crashed] was last seen in load
// RUN: %browse/crash.py %tally

#define _GNU_SOURCE
#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdlib.h>
#include <tally/tally.h>
#include <unistd.h>

enum { Idlers = 6, Lines = 12000 };
static pthread_barrier_t Step;
int *volatile Nowhere;
void *volatile Block;

#define PASS_ON(name, next)                                                                        \
  KEPT void name(void) {                                                                           \
    next();                                                                                        \
    WORK();                                                                                        \
  }

KEPT void parse(void) {
  TALLY_LOG("about to parse");
  pthread_barrier_wait(&Step);
  pthread_barrier_wait(&Step);
  *Nowhere = 1;
}
PASS_ON(layer7, parse)
PASS_ON(layer6, layer7)
PASS_ON(layer5, layer6)
PASS_ON(layer4, layer5)
PASS_ON(layer3, layer4)
PASS_ON(layer2, layer3)
PASS_ON(layer1, layer2)

KEPT void *load(void *Unused) {
  pthread_setname_np(pthread_self(), "loader");
  layer1();
  return Unused;
}

KEPT void *idle(void *Unused) {
  pthread_barrier_wait(&Step);
  pthread_barrier_wait(&Step);
  pause();
  return Unused;
}

KEPT void *take(size_t Size) { return Block = malloc(Size); }
KEPT void leak(void) { Block = take(1 << 20); }
KEPT void borrow(void) { free(take(2 << 20)); }
KEPT void overreach(void) { Block = malloc((size_t)1 << 60); }

int main(void) {
  borrow();
  leak();
  overreach();
  TALLY_VALUE("drift", -12345.678);
  TALLY_VALUE("drift", -12345.588);
  pthread_barrier_init(&Step, NULL, Idlers + 2);
  pthread_t Thread;
  REPEAT(Idlers) pthread_create(&Thread, NULL, idle, NULL);
  pthread_create(&Thread, NULL, load, NULL);
  pthread_barrier_wait(&Step);
  REPEAT(Lines) TALLY_LOG("busy");
  pthread_barrier_wait(&Step);
  pause();
}
