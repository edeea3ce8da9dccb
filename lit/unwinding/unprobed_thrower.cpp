// An exception that native code both throws and catches ends the callback between them.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s --implicit-check-not='failNatively > '
// CHECK-DAG: path main > eventLoop > failing > failNatively calls=1000
// CHECK-DAG: path main > eventLoop > failing calls=1000
// CHECK-DAG: path main > eventLoop > recover calls=1000

#include "../Inputs/subject.h"

KEPT __attribute__((no_instrument_function)) void failNatively() { throw 1; }
KEPT void failing() {
  failNatively();
  WORK();
}
KEPT void recover() { WORK(); }

KEPT __attribute__((no_instrument_function)) void eventLoop() {
  REPEAT(1000) {
    try {
      failing();
    } catch (int) {
      recover();
    }
  }
}

int main() { eventLoop(); }
