// Each function that a library calls back has its own exact count, however many there are, and
// however late the first call of one comes.
//
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %facts --check 'all(calls(f"main > dispatch > t{N + 100}") == 700 - N for N in range(300))'
// CHECK: function leaf calls=165150

#include "../Inputs/numbered.h"
#include "../Inputs/subject.h"

#define ALL(F) HUNDRED(F, 1) HUNDRED(F, 2) HUNDRED(F, 3)
#define DEFINE(N)                                                                                  \
  static void t##N(void) { leaf(), Sink = N; }
#define LIST(N) t##N,

KEPT void leaf(void) { WORK(); }

ALL(DEFINE)
void (*volatile Handlers[])(void) = {ALL(LIST)};

__attribute__((noinline, no_instrument_function)) void dispatch(void) {
  REPEAT(700) {
    for (long I = 0; I <= Round && I < 300; ++I)
      Handlers[I]();
  }
}

int main(void) {
  dispatch();
  WORK();
}
