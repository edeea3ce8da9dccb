// `tally snapshot` marks every process of a run, and a process that lacks a snapshot is left out.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: env TALLY_TIMING=exact %t '%tally snapshot --name both' | FileCheck %s
// RUN: %facts --to both --check 'calls("step") == 30' --check 'total("nap") >= 50e6'
// RUN: env TALLY_CLOCK=monotonic %t '%tally snapshot --name " both "' | FileCheck %s
// RUN: %facts --from both --check 'calls("step") == 300' --check 'len(report["processes"]) == 2'
// CHECK: Took the snapshot 'both' of 2 processes.
//
// From outside, an extreme is known only if it is a new one.
// RUN: %tally report --from both --values --format csv | grep '^level,main,2,0,,9,7.5,1.5'
//
// RUN: %tally report --from parent 2>&1 | grep "is left out: it has no snapshot 'parent'"

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <tally/tally.h>

KEPT void step(void) { WORK(); }

KEPT long nap(int From) {
  char Byte = 0;
  return read(From, &Byte, 1) + Byte;
}

int main(int Count, char **Arguments) {
  int Up[2];
  int Down[2];
  if (pipe(Up) != 0 || pipe(Down) != 0)
    return 1;
  if (fork() == 0) {
    REPEAT(10) step();
    Sink = write(Up[1], "", 1) + nap(Down[0]);
    REPEAT(100) step();
    return 0;
  }
  REPEAT(20) step();
  Sink = nap(Up[0]);
  tally_snapshot("parent");
  TALLY_VALUE("level", 5);
  SLEEP_MS(150);
  Sink = system(Arguments[1]) + write(Down[1], "", 1);
  REPEAT(200) step();
  REPEAT(2) TALLY_VALUE("level", 9 - (3 * Round));
  wait(0);
}
