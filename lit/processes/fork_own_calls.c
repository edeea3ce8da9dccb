// Each process of a family holds its own calls only, under the frames that it inherited.
//
// DEFINE: %{check} = %facts --check 'not report["partial"]' --check 'len(report["processes"]) == 3' \
// DEFINE:   --check '[[row["calls"] for row in one["functions"] if row["symbol"] == "step"] \
// DEFINE:     for one in report["threads"]] == [[11000], [2000], [300]]' | FileCheck %s
// RUN: %run-cc %O %s && %{check}
// RUN: %run-cc %O -static %s && %{check}
// RUN: %if !sysroot %{ %run-cc %O -DFORK=_Fork %s && %{check} %}
// RUN: env TALLY_TIMING=off %t && %{check}
// CHECK: function main calls=1
// CHECK: path main > family > steps > step calls=13300
// CHECK: path main > family calls=1
// CHECK-COUNT-3: process ended=exit

#define _GNU_SOURCE
#include "Inputs/children.h"

#ifndef FORK
#define FORK fork
#endif

KEPT void step(void) { WORK(); }
KEPT void steps(long Count) {
  REPEAT(Count) step();
  WORK();
}

KEPT void family(void) {
  static const long Counts[] = {1000, 2000, 300, 10000};
  for (volatile int Generation = 0;;) {
    steps(Counts[Generation]);
    if (Generation >= 2)
      return;
    pid_t Child = FORK();
    if (Child != 0) {
      await(Child);
      if (Generation != 0)
        return;
    }
    Generation = Child != 0 ? 3 : Generation + 1;
  }
}

int main(void) {
  family();
  WORK();
}
