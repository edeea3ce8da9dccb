// A crash just after a call belongs to the caller, also where the callee is hot and another call
// follows.
//
// RUN: %tally-cc %O %s -o %t && not --crash %t 2>&1 | FileCheck %s
// CHECK: crashed in
// CHECK-NEXT: main > guilty{{$}}

#include "../Inputs/subject.h"

enum { Last = 5000 };
static int Present;

KEPT int *innocent(long Round) { return WORK(), Round < Last ? &Present : NULL; }
KEPT void use(int Value) { Sink = Value; }
KEPT void guilty(long Round) { use(*(volatile int *)innocent(Round)), WORK(); }

int main(void) {
  REPEAT(Last + 1) { guilty(Round); }
}
