// A small program's profile is under 100 kB after a normal exit.
//
// RUN: %run-cc %O %s && test $(cat "$TALLY_OUTPUT"/* | wc -c) -lt 100000
// RUN: %facts | FileCheck %s
// CHECK: function step calls=1000000

#include "../Inputs/subject.h"

KEPT void step(void) { WORK(); }

int main(void) { REPEAT(1000000) step(); }
