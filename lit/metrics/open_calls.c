// Calls that never return have their metrics: whole at an exit, and marked after a kill.
//
// RUN: %tally-cc -O2 %s -o %t -pthread && export TALLY_METRICS=cpu,page-faults,cs
// RUN: %t
// RUN: %facts --check 'row("stay")["metrics"]["page-faults"]["self"] >= 500' \
// RUN:   --check 'all(m["total_complete"] for m in row("stay")["metrics"].values())'
// RUN: not --crash %t kill
// RUN: %facts --check 'row("stay")["metrics"]["page-faults"]["self"] >= 500' \
// RUN:   --check 'not row("stay")["metrics"]["cpu"]["total_complete"]' \
// RUN:   --check 'row("touch")["metrics"]["cpu"]["total_complete"]'

#include "Inputs/consume.h"

#include <pthread.h>
#include <signal.h>

static volatile char *Pages;
static volatile int IsDone;

KEPT void *stay(void *Unused) {
  REPEAT(500) Pages[Round * PageBytes] = 1;
  for (IsDone = 1;;)
    WORK();
}

int main(int Count, char **Arguments) {
  touch(1);
  Pages = freshPages(500);
  pthread_t Thread;
  pthread_create(&Thread, 0, stay, 0);
  while (!IsDone)
    SLEEP_MS(1);
  if (Count > 1) {
    burn(100);
    SLEEP_MS(200);
    raise(SIGKILL);
  }
}
