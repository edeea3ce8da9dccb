// Functions that all call one another take nodes in proportion to their number, not to their
// subsets. Counts stay exact, the caller's total too, and totals inside are marked as estimates.
//
// DEFINE: %{check} = %facts --check 'len(report["paths"]) < 16 * 24' \
// DEFINE:   --check 'any(Row["folded"] for Row in report["paths"])' \
// DEFINE:   --check 'not report["processes"][0]["paths_cut"] and not report["partial"]' \
// DEFINE:   --check 'all(total(f"f{N}") <= total("run") for N in range(10, 26))' \
// DEFINE:   --check 'sum(calls(f"f{N}") for N in range(10, 26)) == 20000 * 9' \
// DEFINE:   --check 'row("f10")["total_estimated"] and not row("run")["total_estimated"]' \
// DEFINE:   --check '20e6 <= total("nap") <= total("rare") <= total("run") <= total("main")' \
// DEFINE:   | FileCheck %s
// RUN: %run-cc %O %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// RUN: %tally report --tree --top all | FileCheck %s --check-prefix=TREE
// CHECK-DAG: function leaf calls=20000
// CHECK-DAG: site rare -> nap direct calls=1
// TREE-DAG: A recursion had too many call paths
// TREE-DAG: f25 [folded]

#include "../Inputs/subject.h"

extern void (*Table[16])(int);
static unsigned Random = 1;
static int Leaves;

KEPT void nap(void) { SLEEP_MS(20); }
KEPT void rare(void) { nap(), WORK(); }
KEPT void leaf(void) {
  if (++Leaves == 19000)
    rare();
  WORK();
}

#define ALL(F)                                                                                     \
  F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17) F(18) F(19) F(20) F(21) F(22) F(23) F(24) F(25)
#define DEFINE(N)                                                                                  \
  KEPT void f##N(int Depth) {                                                                      \
    Random = Random * 1664525 + 1013904223;                                                        \
    Depth == 0 ? leaf() : Table[Random >> 28](Depth - 1);                                          \
    Sink = N;                                                                                      \
  }
#define LIST(N) f##N,

ALL(DEFINE)
void (*Table[16])(int) = {ALL(LIST)};

KEPT void run(void) {
  REPEAT(20000) { Table[Round % 16](8); }
}

int main(void) {
  run();
  WORK();
}
