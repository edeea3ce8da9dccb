// A profile that is truncated or written over costs the program nothing, whatever its threads are
// doing at that instant, and whichever signals they block or handle.
//
// RUN: %tally-cc %O -pthread %s -o %t && cd "$TALLY_OUTPUT"
// RUN: for setting in TALLY_TIMING=adaptive TALLY_TIMING=exact TALLY_HEAP=1 TALLY_TRACE=1; do \
// RUN:   for round in 1 2 3; do rm -f *; \
// RUN:     env $setting %t 'truncate -s0 *.tally' 2>&1 | FileCheck %s || exit 1; \
// RUN: done; done
// RUN: rm *; %t 'cp *.tally copy; sleep .05; cp copy *.tally; sleep .1' 2>&1 | FileCheck %s
// RUN: rm *; %t 'truncate -s4096 *.tally' 2>&1 | FileCheck %s
// RUN: %tally report 2>&1 | grep 'ran on without it'
// CHECK: tally: warning: the profile '{{.*}}' was truncated or written over
// CHECK-NOT: warning
// CHECK: done
//
// RUN: rm *; %t 'rm *.tally' 2>&1 | FileCheck %s --check-prefix=DELETED
// DELETED: done
// DELETED-NEXT: tally: warning: the profile '{{.*}}' was deleted while the program ran
//
// One that is only moved goes on growing.
// RUN: %t 'mkdir moved; mv *.tally moved' 2>&1 | count 1
// RUN: %facts moved --check 'not report["partial"]' --check 'calls("leaf") == 4096'

#include "../Inputs/many_paths.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int IsOver;

KEPT void leaf(void) { WORK(); }
KEPT void step(void) { WORK(); }
static void (*volatile Step)(void) = step;
static int compare(const void *A, const void *B) { return *(const int *)A - *(const int *)B; }
static void onFault(int Signal) { _exit(Signal); }

static void *work(void *BlocksAll) {
  sigset_t All;
  sigfillset(&All);
  // A thread that is inside a hook needs SIGSEGV too, and under these settings it always is.
  if (BlocksAll && !getenv("TALLY_HEAP") && !getenv("TALLY_TRACE") && !getenv("TALLY_TIMING"))
    pthread_sigmask(SIG_BLOCK, &All, NULL);
  while (!IsOver) {
    int Numbers[] = {3, 1, 2};
    step(), Step();
    qsort(Numbers, 3, sizeof(int), compare);
    void *volatile Block = malloc(64);
    free(Block);
  }
  return NULL;
}

int main(int Count, char **Arguments) {
  signal(SIGBUS, onFault);
  signal(SIGSEGV, onFault);
  pthread_t Threads[2];
  REPEAT(2) pthread_create(&Threads[Round], NULL, work, Round ? Threads : NULL);
  SLEEP_MS(10);
  system(Arguments[1]); // NOLINT(bugprone-command-processor)
  level12();
  IsOver = 1;
  REPEAT(2) pthread_join(Threads[Round], NULL);
  puts("done");
  fflush(stdout);
}
