// Deep recursion takes few nodes, and each function in a cycle has its own right total.
//
// DEFINE: %{check} = %facts --check 'len(report["paths"]) < 20' \
// DEFINE:   --check '20e6 <= total("odd") <= total("even") - 10e6' \
// DEFINE:   --check 'total("even") + total("direct") <= total("main")' | FileCheck %s
// RUN: %run-cc %O %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK: function direct calls=100001
// CHECK: function even calls=50001
// CHECK: function odd calls=50000

#include "../Inputs/subject.h"

enum { Depth = 100000 };

KEPT void direct(int Left) {
  if (Left > 0)
    direct(Left - 1);
  WORK();
}

void even(int Left);
KEPT void odd(int Left) {
  even(Left - 1);
  WORK();
}
KEPT void even(int Left) {
  if (Left > 0)
    odd(Left - 1);
  if (Left == 0 || Left == Depth)
    SLEEP_MS(20);
}

int main(void) {
  direct(Depth);
  even(Depth);
}
