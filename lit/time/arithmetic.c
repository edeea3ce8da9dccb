// Time goes to the native call that spends it, and a total is its own time and its callees'.
//
// DEFINE: %{check} = %facts \
// DEFINE:   --check 'self("usleep") >= 50e6 and self("main > outer > usleep") >= 10e6' \
// DEFINE:   --check 'total("inner") >= 40e6 and total("main") <= wall' \
// DEFINE:   --check 'total("inner") == self("inner") + total("main > outer > inner > usleep")' \
// DEFINE:   --check 'total("outer") == self("outer") + self("inner") + self("usleep")' \
// DEFINE:   --check '10e6 <= row("inner")["shortest_ns"] <= total("inner") - 29.9e6' \
// DEFINE:   --check '30e6 <= row("inner")["longest_ns"] <= total("inner") - 9.9e6' \
// DEFINE:   | FileCheck %s --implicit-check-not=estimated=1
// RUN: %tally-cc %O %s -o %t && %t && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// RUN: env TALLY_TIMING=off %t && %facts --check 'total("main") == 0' | FileCheck %s
// CHECK: function inner calls=2
// CHECK: function usleep calls=3

#include "../Inputs/subject.h"

KEPT void inner(int Ms) { SLEEP_MS(Ms); }

KEPT void outer(void) {
  inner(10);
  inner(30);
  SLEEP_MS(10);
}

int main(void) { outer(); }
