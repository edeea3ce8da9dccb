// A region may begin in one function and end in another, however hot they are.
//
// RUN: %tally-cc %O %s -o %t && %t
// RUN: %facts --check 'total("late") >= 2e6 and row("late")["longest_ns"] >= 2e6' \
// RUN:   --check 'total("main > work > finish > usleep") >= 1e6' \
// RUN:   --check 'total("level") <= total("descend") and not report["region_faults"]' | FileCheck %s
// RUN: env TALLY_TIMING=off %t && %facts | FileCheck %s
// RUN: env TALLY_TIMING=exact TALLY_TRACE=1 %t && %facts | FileCheck %s
//
// CHECK-DAG: function level calls=40
// CHECK-DAG: function descend calls=40
// CHECK-DAG: function leaf calls=16043
// CHECK-DAG: path main > leaf calls=4001
// CHECK-DAG: path main > phase calls=2000
// CHECK-DAG: path main > phase > leaf calls=4000
// CHECK-DAG: path main > phase > inner calls=2000
// CHECK-DAG: path main > phase > inner > leaf calls=8000
// CHECK-DAG: path main > late > usleep calls=1
// CHECK-DAG: path main > late > work > leaf calls=1
// CHECK-DAG: path main > work > leaf calls=1
// CHECK-DAG: site main -> leaf indirect calls=6000

#include <tally/tally.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) void

static volatile int Sink;

FUNCTION leaf(void) { Sink = Sink + 1; }
void (*volatile Pointer)(void) = leaf;

FUNCTION start(const char *Name) { TALLY_BEGIN(Name); }
FUNCTION stop(const char *Name) { TALLY_END(Name); }
FUNCTION startThroughTwo(const char *Name) {
  start(Name);
  Sink = 0;
}

FUNCTION finish(void) {
  TALLY_END("late");
  usleep(1000);
}

FUNCTION work(void) {
  leaf();
  finish();
  leaf();
}

FUNCTION descend(int Depth) {
  start("level");
  leaf();
  if (Depth != 0)
    descend(Depth - 1);
  stop("level");
}

static inline __attribute__((always_inline)) void callBothWays(void) {
  leaf();
  Pointer();
}

int main(void) {
  for (int I = 0; I < 6000; ++I) {
    if (I % 3 == 1)
      start("phase");
    if (I % 3 == 2)
      startThroughTwo("inner");
    callBothWays();
    if (I % 3 == 2) {
      leaf();
      leaf();
      stop("inner");
      TALLY_END("phase");
    }
  }
  TALLY_BEGIN("late");
  usleep(2000);
  work();
  for (int I = 0; I < 4; ++I)
    descend(9);
  leaf();
}
