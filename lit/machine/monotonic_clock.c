// The monotonic clock serves when asked for, and the profile says so.
//
// RUN: export TALLY_CLOCK=monotonic && %run-cc %O %s
// RUN: %facts --check 'report["processes"][0]["clock"] == "monotonic"' \
// RUN:   --check '20e6 <= total("nap") <= total("main")' | FileCheck %s
// CHECK: function step calls=100000

#include "../Inputs/subject.h"

KEPT void step(void) { WORK(); }
KEPT void nap(void) { SLEEP_MS(20); }

int main(void) {
  REPEAT(100000) step();
  nap();
}
