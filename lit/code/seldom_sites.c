// A site that the compiler expects never to be reached has short probes, which count and time like
// any others, before and after the callee turns hot.
//
// RUN: %tally-cc -O2 %s -S -o - | grep __tally_after_v
// RUN: %run-cc -O2 %s
// RUN: %facts --check '10e6 <= row("nap")["longest_ns"] <= total("unlikely")' | FileCheck %s
// CHECK-DAG: site unlikely -> mix direct calls=5000
// CHECK-DAG: path main > unlikely > nap calls=1
// CHECK-DAG: path main > unlikely > after calls=5000

#include "../Inputs/subject.h"

#include <stdio.h>

KEPT double mix(long A, long B, long C, long D, long E, long F, double G) {
  return WORK(), (double)(A + (2 * B) + (3 * C) + (4 * D) + (5 * E) + (6 * F)) * G;
}
KEPT void nap(void) { SLEEP_MS(10); }
KEPT void after(void) { WORK(); }

KEPT double unlikely(long Round) {
  double Result = 0;
  if (__builtin_expect(Round >= 0, 0))
    Result = mix(Round, Round + 1, Round + 2, Round + 3, Round + 4, Round + 5, (double)Round);
  if (__builtin_expect(Round == 4000, 0))
    nap();
  after();
  return Result + 1;
}

int main(void) {
  double Sum = 0;
  REPEAT(5000) { Sum += unlikely(Round); }
  printf("%f\n", Sum);
}
