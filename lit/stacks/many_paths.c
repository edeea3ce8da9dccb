// At the memory limit paths are cut and the report says so, but counts and sites stay exact.
//
// Samples come on top of the limit.
// DEFINE: %{check} = %facts --check '(tool := report["memory"]["tool"])["total_bytes"] - tool["parts"]["cpu_samples"] <= 1 << 18' \
// DEFINE:   --check 'all(Row["total_ns"] <= total("main") for Row in report["functions"] if Row["symbol"] != "[unprobed]")' \
// DEFINE:   --check '20e6 <= total("main") <= wall and self("usleep") >= 20e6' | FileCheck %s
// RUN: %tally-cc %O %s -o %t && env TALLY_MEMORY_LIMIT=256K %t && %{check}
// RUN: %tally report | grep 'paths were cut'
// RUN: env TALLY_MEMORY_LIMIT=256K TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: function a0 calls=262144
// CHECK-DAG: function b0 calls=262144
// CHECK-DAG: function callback calls=262144
// CHECK-DAG: site a1 -> a0 direct calls=131072
// CHECK-DAG: site b1 -> b0 indirect calls=131072
// CHECK-DAG: kinds direct=524288 virtual=0 indirect=524287 native=262145

#include "../Inputs/subject.h"

#ifndef TOP
#define TOP a19
#endif

KEPT void callback(void) { WORK(); }
KEPT __attribute__((no_instrument_function)) void unprobed(void) { callback(); }
KEPT void a0(void) { WORK(); }
KEPT void b0(void) { unprobed(); }

// Each level doubles the number of paths.
#define CALLER(Name, Below)                                                                        \
  KEPT void Name(void) {                                                                           \
    void (*volatile Other)(void) = b##Below;                                                       \
    a##Below();                                                                                    \
    Other();                                                                                       \
    WORK();                                                                                        \
  }
#define LEVEL(N, Below) CALLER(a##N, Below) CALLER(b##N, Below)
#define LEVELS(Below, A, B, C, D, E) LEVEL(A, Below) LEVEL(B, A) LEVEL(C, B) LEVEL(D, C) LEVEL(E, D)
LEVELS(0, 1, 2, 3, 4, 5)
LEVELS(5, 6, 7, 8, 9, 10)
LEVELS(10, 11, 12, 13, 14, 15)
LEVELS(15, 16, 17, 18, 19, 20)
LEVELS(20, 21, 22, 23, 24, 25)

int main(void) {
  TOP();
  SLEEP_MS(20);
}
