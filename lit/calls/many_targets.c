// Each target of a site has its own exact count, however many there are.
//
// RUN: %run-cc %O %s && %facts --check 'all(calls(f"main > many > t{N + 1000}") == 300 + N for N in range(500))' | FileCheck %s
// CHECK-DAG: site one -> t1000 indirect calls=5000
// CHECK-DAG: site eight -> t1000 indirect calls=625
// CHECK-DAG: site eight -> t1007 indirect calls=625
// CHECK-DAG: site many -> t1499 indirect calls=799
// CHECK-DAG: kinds direct=3 virtual=0 indirect=284750

#include "../Inputs/numbered.h"
#include "../Inputs/subject.h"

#define ALL(F) HUNDRED(F, 10) HUNDRED(F, 11) HUNDRED(F, 12) HUNDRED(F, 13) HUNDRED(F, 14)
#define DEFINE(N)                                                                                  \
  static void t##N(void) { Sink = N; }
#define LIST(N) t##N,

ALL(DEFINE)
void (*volatile Targets[])(void) = {ALL(LIST)};

KEPT void one(void) {
  REPEAT(5000) { Targets[0](); }
}
KEPT void eight(void) {
  REPEAT(5000) { Targets[Round % 8](); }
}
KEPT void many(void) {
  REPEAT(800) {
    for (long I = Round < 300 ? 0 : Round - 299; I < 500; ++I)
      Targets[I]();
  }
}

int main(void) {
  one();
  eight();
  many();
}
