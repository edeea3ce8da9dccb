// Two sites that call one function equally often each get the time of their own calls.
//
// RUN: %tally-cc -O2 --tally-light %s -o %t && %t
// RUN: %facts --check '[one["total_cpu_ns"] > 100e6 for one in sorted(report["sites"], \
// RUN:   key=lambda one: one["line"]) if one["callee"] == "work"] == [False, True]' > /dev/null

#include "../Inputs/burn.h"

KEPT void work(int Ms) { BURN(Ms); }

int main(void) {
  work(10);
  work(250);
  Sink = 0;
}
