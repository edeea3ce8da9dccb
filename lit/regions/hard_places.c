// Regions keep exact counts across a fork, under a signal handler and past the memory limit.
//
// RUN: %tally-cc -O2 %s -o %t && %t > %t.signals
// RUN: %facts --check "calls('handling') == $(cat %t.signals) == calls('inHandler')" \
// RUN:   --check 'not report["region_faults"]' | FileCheck %s
// RUN: env TALLY_MEMORY_LIMIT=1M %t names
// RUN: %facts --check 'sum(f["calls"] for f in report["functions"] if f["region"]) == 30000' \
// RUN:   --check 'report["memory"]["tool"]["total_bytes"] < 1.1 * 2**20' | FileCheck %s --check-prefix=CUT
//
// CHECK-DAG: path main > busy > leaf calls=1000000
// CHECK-DAG: path main > forking > scope > leaf calls=2
// CHECK-DAG: path main > forking > leaf calls=2
// CHECK-DAG: path main > leaf calls=2
// CHECK-DAG: function forking calls=1
// CUT-DAG: function leaf calls=30000
// CUT-DAG: function (past the memory limit) calls=

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <tally/tally.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) void

static volatile int Sink;
static volatile int Signals;

FUNCTION leaf(void) { Sink = Sink + 1; }
FUNCTION inHandler(void) { Signals = Signals + 1; }
FUNCTION start(const char *Name) { TALLY_BEGIN(Name); }

static void handle(int Signal) {
  TALLY_REGION("handling");
  inHandler();
}

int main(int Count, char **Arguments) {
  for (int I = 0; Count > 1 && I < 30000; ++I) {
    char Name[32];
    sprintf(Name, "step %d", I);
    TALLY_REGION(Name);
    leaf();
  }
  if (Count > 1)
    return 0;

  signal(SIGALRM, handle);
  raise(SIGALRM);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
  for (int I = 0; I < 1000000; ++I) {
    TALLY_REGION("busy");
    leaf();
  }
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);

  int Child = 0;
  start("forking");
  {
    TALLY_REGION("scope");
    Child = fork();
    leaf();
  }
  leaf();
  TALLY_END("forking");
  leaf();
  if (Child != 0 && wait(NULL) == Child)
    printf("%d\n", Signals);
}
