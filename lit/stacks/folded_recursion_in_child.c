// A region, a longjmp and a fork all work from the depths of a folded recursion.
//
// RUN: %tally-cc %O %s -o %t && %t
// RUN: %facts --check 'any(Row["folded"] for Row in report["paths"]) and not report["partial"]' \
// RUN:   --check 'not any("region" in Note for Note in report["notes"])' \
// RUN:   --check 'sum(calls(f"f{N}") for N in range(8)) == 5000 * 11' \
// RUN:   --check 'row("f0")["child_calls"] >= 2 * calls("inside") > 0' | FileCheck %s
// CHECK-DAG: function after calls=55000
// CHECK-DAG: function fork calls=1

#include "../Inputs/subject.h"

#include <setjmp.h>
#include <sys/wait.h>
#include <tally/tally.h>

extern void (*Table[8])(int);
static unsigned Random = 1;
static int Leaves;
static jmp_buf Top;

KEPT void after(void) { WORK(); }

KEPT void leaf(void) {
  if (++Leaves == 4000)
    longjmp(Top, 1);
  if (Leaves == 5000 && fork() != 0)
    wait(0);
}

#define BODY                                                                                       \
  Random = Random * 1664525 + 1013904223;                                                          \
  Depth == 0 ? leaf() : Table[Random >> 29](Depth - 1);                                            \
  after();                                                                                         \
  WORK();
#define DEFINE(N)                                                                                  \
  KEPT void f##N(int Depth) { BODY }

KEPT void f0(int Depth) {
  if (Leaves == 3999) {
    BODY return;
  }
  TALLY_REGION("inside");
  BODY
}
DEFINE(1)
DEFINE(2)
DEFINE(3)
DEFINE(4) DEFINE(5) DEFINE(6) DEFINE(7) void (*Table[8])(int) = {f0, f1, f2, f3, f4, f5, f6, f7};

int main(void) {
  setjmp(Top);
  while (Leaves < 5000)
    Table[Leaves % 8](10);
}
