// The time for which a program was stopped is in no function, so a comparison shows no change.
//
// RUN: %tally-cc -O2 %s -o %t && %t && %t stop
// RUN: %facts --check 'self("[stalled]") >= 300e6' --check 'total("main") < wall - 300e6'
// RUN: %tally report | FileCheck %s
// RUN: %tally diff | FileCheck %s --check-prefix=DIFF
//
// CHECK: The program was stopped for
// CHECK: in the row [stalled]
// DIFF-NOT: [stalled]
// DIFF:     In the new profile: Threads were stopped or held back for

#include "../Inputs/burn.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) void work(void) { BURN(150); }

int main(int Count, char **Words) {
  char Command[100];
  snprintf(Command, sizeof(Command), "(sleep 0.05; kill -STOP %d; sleep 0.4; kill -CONT %d) &",
           getpid(), getpid());
  if (Count > 1 && system(Command) != 0)
    return 1;
  work();
}
