// Where code without probes catches, its later callbacks are its own.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s
// CHECK-DAG: path main > catcher > failing > thrower calls=1000
// CHECK-DAG: path main > catcher > recover calls=1000
// CHECK-DAG: function failing calls=1000
// CHECK-DAG: path main > recover calls=1

#include "../Inputs/subject.h"

KEPT void thrower() { throw 1; }
KEPT void failing() { thrower(); }
KEPT void recover() { WORK(); }

KEPT __attribute__((no_instrument_function)) void catcher() {
  REPEAT(1000) {
    try {
      failing();
    } catch (int) {
      recover();
    }
  }
}

int main() {
  catcher();
  recover();
}
