// Regions keep their names in every format, and TAU's files have their groups and the values.
//
// RUN: %tally-cc -O1 %s -o %t && env TALLY_HEAP=1 %t
// RUN: %export-check folded | FileCheck %s --check-prefix=FOLDED --match-full-lines
// FOLDED: step_1: 2
// FOLDED: two\x0alines "x": 1
//
// RUN: %export-check tau && %tally export --format tau -o %t.d
// RUN: FileCheck %s --match-full-lines < %t.d/profile.0.0.0
// CHECK: "step 1{{.*}}" 2 0 {{.*}} GROUP="a_b|io"
// CHECK: "two\x0alines 'x'{{.*}}" 1 0 {{.*}}
// CHECK: ".TAU application => main{{.*}} => step 1{{.*}} GROUP="TAU_CALLPATH|a_b|io"
// CHECK: 0 aggregates
// CHECK-NEXT: 1 userevents
// CHECK-NEXT: # eventname numevents max min mean sumsqr
// CHECK-NEXT: "in = > out" 3 30 10 20 1400
//
// A number at the end of a region's name is no linker's suffix, so a comparison heeds it.
// RUN: %tally-cc -O1 -DPHASE='"phase.2"' %s -o %t.new && %t.new
// RUN: %tally diff | FileCheck %s --check-prefix=DIFF
// DIFF: Only in the new profile: 1 function
// DIFF: phase.2
// DIFF: Only in the old profile: 1 function
// DIFF: phase.1

#include <tally/tally.h>

#ifndef PHASE
#define PHASE "phase.1"
#endif

int main(void) {
  TALLY_REGION(PHASE);
  for (int Step = 1; Step <= 2; ++Step) {
    TALLY_REGION("step 1", "io,a|b");
    TALLY_VALUE("in => out", 10 * Step);
  }
  TALLY_REGION("two\nlines \"x\"");
  TALLY_VALUE("in => out", 30);
}
