// Fibers that yield in the middle of a call keep exact counts, and get no time while they wait.
//
// DEFINE: %{check} = %facts --check 'total("fiber") + 30e6 <= total("main")' | FileCheck %s
// RUN: %run-cc %O %s && %{check}
// RUN: env TALLY_TIMING=exact %t && %{check}
// CHECK-DAG: function fiber calls=2
// CHECK-DAG: site fiber -> yield direct calls=2000
// CHECK-DAG: site yield -> step direct calls=2000
// CHECK-DAG: path main > step calls=2002

#include "../Inputs/subject.h"

#include <ucontext.h>

static ucontext_t Scheduler, Fibers[2];
static char Stacks[2][1 << 16];

KEPT void step(void) { WORK(); }

KEPT void yield(int Me) {
  swapcontext(&Fibers[Me], &Scheduler);
  step();
}

KEPT void fiber(int Me) {
  REPEAT(1000) { yield(Me); }
}

int main(void) {
  for (int I = 0; I < 2; ++I) {
    getcontext(&Fibers[I]);
    Fibers[I].uc_stack = (stack_t){.ss_sp = Stacks[I], .ss_size = sizeof(Stacks[I])};
    Fibers[I].uc_link = &Scheduler;
    makecontext(&Fibers[I], (void (*)(void))fiber, 1, I);
  }
  REPEAT(2002) {
    swapcontext(&Scheduler, &Fibers[Round % 2]);
    step();
    if (Round == 10)
      SLEEP_MS(30);
  }
}
