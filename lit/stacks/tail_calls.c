// Loops of tail calls keep the stack flat, and each callee shows under its caller.
//
// RUN: ulimit -s 1024
// RUN: %run-cc %O -DTAIL='__attribute__((musttail))' %s && %facts | FileCheck %s
// RUN: %if O2 %{ for Level in -O2 -Os; do %run-cc $Level %s && %facts | FileCheck %s || exit 1; done %}
// CHECK-DAG: function ping calls=2000001
// CHECK-DAG: function pong calls=2000000
// CHECK-DAG: path main > ping > pong calls=
// CHECK-DAG: site dispatch -> dispatch indirect calls=4000000
// CHECK-DAG: path main > dispatch > finish calls=1
// CHECK-DAG: function bounce calls=2000001
// CHECK-DAG: path main > finish calls=1

#include "../Inputs/subject.h"

#ifndef TAIL
#define TAIL
#endif
#ifndef DEPTH
#define DEPTH 4000000
#endif

KEPT long finish(long Left) { return Left + Sink; }

long ping(long Left);
KEPT long pong(long Left) { TAIL return ping(Left - 1); }
KEPT long ping(long Left) {
  if (Left == 0)
    return Sink;
  TAIL return pong(Left - 1);
}

extern long (*volatile Next)(long);
KEPT long dispatch(long Left) {
  if (Left == 0)
    TAIL return finish(Left);
  TAIL return Next(Left - 1);
}
long (*volatile Next)(long) = dispatch;

long bounce(long Left);
KEPT __attribute__((no_instrument_function)) long unprobed(long Left) {
  TAIL return bounce(Left - 1);
}
KEPT long bounce(long Left) {
  if (Left == 0)
    return Sink;
  TAIL return unprobed(Left - 1);
}

int main(void) { return (int)finish(ping(DEPTH) + dispatch(DEPTH) + bounce(DEPTH)); }
