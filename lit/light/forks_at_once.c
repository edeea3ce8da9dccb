// An open call goes on counting in a grandchild, though the child has entered no function.
//
// RUN: %tally-cc %O --tally-light %s -o %t && %t
// RUN: %facts --check 'calls("leaf") == 7' | FileCheck %s
//
// CHECK: site main -> leaf direct calls=7 line

#include "../Inputs/subject.h"

#include <sys/wait.h>
#include <unistd.h>

static KEPT void leaf(void) { Sink = 0; }

int main(void) {
  if (fork() == 0 && fork() == 0)
    for (volatile int Round = 0; Round < 7; ++Round)
      leaf();
  wait(0);
}
