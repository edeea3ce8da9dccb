// Killed at any instant, a process leaves a whole, consistent profile, or none if it had not begun.
//
// RUN: %tally-cc %O -pthread -DCOUNT=40 %s -o %t && env TALLY_MEMORY_LIMIT=256K %t
// RUN: %facts --check 'not report["partial"]' \
// RUN:   --check 'all(-1 <= c.get("level4aLeft", 0) + c.get("level4aRight", 0) - c.get("leaf", 0) <= 1 \
// RUN:     for c in [{f["symbol"]: f["calls"] for f in t["functions"]} for t in report["threads"]])' \
// RUN:   | FileCheck %s
// CHECK-COUNT-20: process ended=killed

#include "../Inputs/many_paths.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#ifndef COUNT
#define COUNT 200
#endif

KEPT void leaf(void) { WORK(); }

KEPT void *churn(void *Unused) {
  for (;;)
    level12();
  return Unused;
}

int main(void) {
  int Ready[2];
  char Byte = 0;
  pipe(Ready);
  srand(1);
  REPEAT(COUNT) {
    pid_t Child = fork();
    if (Child == 0) {
      pthread_t Thread;
      if (Round % 2)
        write(Ready[1], &Byte, 1);
      pthread_create(&Thread, NULL, churn, NULL);
      churn(NULL);
    }
    if (Round % 2)
      read(Ready[0], &Byte, 1);
    usleep(rand() % (Round % 2 ? 2000 : 200));
    kill(Child, SIGKILL);
    waitpid(Child, NULL, 0);
  }
}
