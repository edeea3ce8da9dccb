// TALLY_DISABLE=1 gives no file, thread, timer, signal handler or message, whatever else is set.
//
// RUN: export TALLY_DISABLE=1 TALLY_HEAP=1 TALLY_LOCKS=1 TALLY_IO=1 TALLY_LATENCY=nothing
// RUN: export TALLY_PRINT=all TALLY_TIMING=bad
// RUN: %run-cc %O %s -I%includedir -L%libdir -ltally -Wl,-rpath,%libdir && not ls $TALLY_OUTPUT
// RUN: %t | FileCheck %s
// CHECK: Threads: 1
// CHECK: SigCgt: 0000000000000000
// CHECK-NOT: notify

#include "../Inputs/subject.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <tally/tally.h>

static void show(const char *Path, const char *Start) {
  char Line[256];
  FILE *File = fopen(Path, "r");
  while (File && fgets(Line, sizeof(Line), File))
    if (strncmp(Line, Start, strlen(Start)) == 0)
      fputs(Line, stdout);
}

int main(void) {
  TALLY_REGION("all");
  TALLY_LOG("starting");
  tally_snapshot("first");
  tally_print();
  tally_print_events(10);
  if (fork() == 0)
    return 0;
  wait(NULL);
  show("/proc/self/status", "Threads");
  show("/proc/self/status", "SigCgt");
  show("/proc/self/timers", "notify");
}
