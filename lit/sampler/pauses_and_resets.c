// CPU time leaves out pauses, and takes part in resets.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --check '100e6 <= report["processes"][0]["cpu_ns"] < 145e6' \
// RUN:   --check 'total_cpu("counted") >= 80e6' > /dev/null

#include "../Inputs/burn.h"

#include <tally/tally.h>

KEPT void before_reset(void) { BURN(60); }
KEPT void while_paused(void) { BURN(20); }
KEPT void counted(void) { BURN(34); }

int main(void) {
  before_reset();
  tally_reset();
  for (int I = 0; I < 3; ++I) {
    tally_pause();
    while_paused();
    tally_resume();
    counted();
  }
}
