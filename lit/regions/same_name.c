// A region that has the name of a function is told from it by its mark.
//
// RUN: %tally-cc %s -o %t && %t
// RUN: %tally report --tree | FileCheck %s
// CHECK:      step{{$}}
// CHECK-NEXT: step [region]{{$}}

#include <tally/tally.h>

void step(void) { TALLY_REGION("step"); }

int main(void) { step(); }
