// An interval has the CPU time, the waits and the lines of that part of the run alone.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --to middle --check 'cpu("first") >= 70e6 and not row("second")'
// RUN: %facts --from middle --check 'cpu("second") >= 70e6 and not row("first")' \
// RUN:   --check '90e6 <= report["processes"][0]["cpu_ns"] <= 130e6'
// RUN: %tally report --from middle --lines | FileCheck %s --implicit-check-not=first

#include "../Inputs/burn.h"

#include <tally/tally.h>

__attribute__((noinline)) void first(void) { BURN(100); }
// CHECK: second intervals.c:[[#@LINE+1]]
__attribute__((noinline)) void second(void) { BURN(100); }

int main(void) {
  first();
  tally_snapshot("middle");
  second();
}
