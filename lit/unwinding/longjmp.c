// A million jumps out of three frames take no memory, and leave those frames no later time.
//
// DEFINE: %{check} = %facts --check 'report["memory"]["tool"]["total_bytes"] < 100e3' \
// DEFINE:   --check 'total("first") + 30e6 <= total("main")' | FileCheck %s
// RUN: %run-cc %O %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: path main > first > second > third > longjmp calls=1000000
// CHECK-DAG: path main > recover calls=1000000
// CHECK-DAG: path main > _setjmp calls=1000000

#include "../Inputs/subject.h"

#include <setjmp.h>

static jmp_buf Handler;

KEPT void third(void) { longjmp(Handler, 1); }
KEPT void second(void) { third(); }
KEPT void first(void) { second(); }
KEPT void recover(void) { WORK(); }

int main(void) {
  while (Sink < 1000000) {
    if (setjmp(Handler) == 0)
      first();
    else
      recover();
  }
  SLEEP_MS(30);
}
