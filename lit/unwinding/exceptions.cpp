// After a throw, later calls and later time belong to the catcher.
//
// DEFINE: %{check} = %facts --check 'self("usleep") >= 30e6' \
// DEFINE:   --check 'total("rethrower") + total("pause30") <= total("main")' \
// DEFINE:   --check '(row("thrower")["longest_ns"] or 0) <= total("rethrower")' | FileCheck %s
// RUN: %run-cxx %O %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: path main > rethrower > guarded > unprobed > thrower calls=1000
// CHECK-DAG: path main > rethrower > guarded > cleanUp calls=1000
// CHECK-DAG: path main > rethrower > note calls=1000
// CHECK-DAG: path main > note calls=1000
// CHECK-DAG: path main > pause30 calls=1
// CHECK-DAG: site thrower -> __cxa_throw special calls=1000
// CHECK-DAG: site guarded -> _Unwind_Resume special calls=1000
// CHECK-DAG: site rethrower -> __cxa_rethrow special calls=1000

#include "../Inputs/subject.h"

KEPT void cleanUp() { WORK(); }
KEPT void note() { WORK(); }
KEPT void pause30() { SLEEP_MS(30); }
KEPT void thrower() { throw 1; }
KEPT __attribute__((no_instrument_function)) void unprobed() { thrower(); }

struct Guard {
  [[gnu::always_inline]] ~Guard() { cleanUp(); }
};

KEPT void guarded() {
  Guard Local;
  unprobed();
}

KEPT void rethrower() {
  try {
    guarded();
  } catch (...) {
    note();
    throw;
  }
}

int main() {
  REPEAT(1000) {
    try {
      rethrower();
    } catch (int) {
      note();
    }
  }
  pause30();
}
