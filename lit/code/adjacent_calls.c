// Calls that follow one another share their probes. Each still has its own count and time, before
// and after the callees turn hot.
//
// RUN: %tally-cc -O2 %s -S -o - | grep __tally_between_v
// RUN: %run-cc -O2 %s
// RUN: %facts --check 'row("first")["longest_ns"] < 100e6 <= row("nap")["shortest_ns"]' \
// RUN:   --check 'row("nap")["longest_ns"] <= total("once")' | FileCheck %s
// CHECK-DAG: path main > once > first calls=1
// CHECK-DAG: path main > once > nap calls=1
// CHECK-DAG: path main > once > step calls=6
// CHECK-DAG: path main > many > step calls=40000
// CHECK-DAG: path main > few > step calls=10000
// CHECK-DAG: path main > unprobed > few calls=5000
// CHECK-DAG: path main > unprobed > few > step calls=10000
// CHECK-DAG: path main > unprobed > step calls=5000

#include "../Inputs/subject.h"

KEPT void first(void) { WORK(); }
KEPT void nap(void) { SLEEP_MS(100); }
KEPT void step(long Value) { Sink = Value; }

KEPT int once(void) {
  first(), nap(), step(1), step(2), step(3), step(4), step(5), step(6);
  return 1;
}
KEPT int many(void) {
  step(1), step(2), step(3), step(4), step(5), step(6), step(7), step(8);
  return 1;
}
KEPT int few(void) {
  step(1), step(2);
  return 1;
}
__attribute__((noinline, no_instrument_function)) void unprobed(void) { few(), step(3), WORK(); }

int main(void) {
  once();
  REPEAT(5000) { many(), few(), unprobed(); }
}
