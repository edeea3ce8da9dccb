// The calls of a loop that only an exception reaches are counted, and belong to the catcher. They
// have short probes, which stay out of the runtime.
//
// RUN: %tally-cxx -O2 %s -S -o - | sed -n '/^recover:/,/cfi_endproc/p' | grep __tally_before_v
// RUN: %run-cxx %O %s && %facts | FileCheck %s
// CHECK-DAG: path main > recover > before calls=3
// CHECK-DAG: path main > recover > repair calls=3000
// CHECK-DAG: path main > recover > repair > fail calls=3
// CHECK-DAG: path main > recover > after calls=2
// CHECK-DAG: path main > giveUp calls=1

#include "../Inputs/subject.h"

KEPT void fail(bool Really) {
  WORK();
  if (Really)
    throw 1;
}
KEPT void before() { WORK(); }
KEPT void after() { WORK(); }
KEPT void giveUp() { WORK(); }
KEPT void repair(long Step, bool Fails) {
  if (Step == 999)
    fail(Fails);
  WORK();
}

void (*volatile Log)() = [] { WORK(); };

KEPT void recover(bool Fails) {
  try {
    fail(Sink < 1000000);
  } catch (int) {
    before();
    REPEAT(1000) Log(), repair(Round, Fails);
    after();
  }
}

int main() {
  try {
    REPEAT(3) recover(Round == 2);
  } catch (int) {
    giveUp();
  }
}
