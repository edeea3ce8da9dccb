// Where unprobed code jumps to its callback, the call is still one to that code.
//
// RUN: %run-cc %O %s && %facts | FileCheck %s
// CHECK-DAG: site main -> forward native calls=1000
// CHECK-DAG: site main -> forward indirect calls=1000
// CHECK-DAG: function callback calls=2000
// CHECK-DAG: path main > forward > callback calls=2000
// CHECK-DAG: kinds direct=0 virtual=0 indirect=1000 native=1000

#include "../Inputs/subject.h"

typedef void Action(void *);

static void callback(void *Unused) { Sink = Unused != NULL; }

KEPT __attribute__((no_instrument_function)) void forward(void *Next) {
  __attribute__((musttail)) return ((Action *)Next)(Next);
}

int main(void) {
  Action *volatile Pointer = forward;
  void *volatile Next = (void *)callback;
  REPEAT(1000) {
    forward(Next);
    Pointer(Next);
  }
}
