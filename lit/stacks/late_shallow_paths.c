// Deep paths are given up first, so one part of a program that fills the memory leaves a later one
// its own paths, and the two do not share their callees' time by numbers of calls.
//
// RUN: %tally-cc %O %s -o %t && env TALLY_MEMORY_LIMIT=3M TALLY_TIMING=exact %t
// RUN: %facts --check 'report["processes"][0]["paths_cut"]' \
// RUN:   --check 'report["memory"]["tool"]["total_bytes"] <= 3 << 20' \
// RUN:   --check 'total("late") >= total("usleep") >= 32e6 and not row("late")["total_estimated"]' \
// RUN:   | FileCheck %s
// CHECK-DAG: function leaf calls=8208
// CHECK-DAG: path main > late calls=1

#include "../Inputs/many_paths.h"

static int IsLate;

KEPT void leaf(void) {
  if (IsLate)
    SLEEP_MS(2);
}

KEPT void early(void) { level12(), WORK(); }
KEPT void again(void) { level12(), WORK(); }
KEPT void late(void) { level4(), WORK(); }

int main(void) {
  early();
  again();
  IsLate = 1;
  late();
  WORK();
}
