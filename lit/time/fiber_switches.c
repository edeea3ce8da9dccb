// A call's timer stops when its fiber switches away. Such a function has no shortest or longest
// call, while those around it and below it keep theirs.
//
// RUN: %run-cc %O %s
// RUN: %facts --check 'row("body")["longest_ns"] is None and row("drive")["longest_ns"] is None' \
// RUN:   --check 'row("nap")["shortest_ns"] >= 2e6' \
// RUN:   --check '10e6 <= row("main")["longest_ns"]'
//
// Nor has it any latencies.
// RUN: %tally-cc %O %s -o %t && env TALLY_LATENCY=drive,nap %t
// RUN: %rows latencies --check '[(one["name"], one["calls"]) for one in rows] == [("nap", 5)]'
// RUN: %tally report --latency | grep "'drive' has no latencies" > /dev/null

#include "../Inputs/subject.h"

#include <ucontext.h>

static ucontext_t Main, Fiber;

KEPT void nap(void) { SLEEP_MS(2); }

KEPT void body(void) {
  REPEAT(5) { swapcontext(&Fiber, &Main), nap(); }
}

KEPT void drive(void) {
  REPEAT(5) { swapcontext(&Main, &Fiber); }
}

int main(void) {
  static char Stack[1 << 16];
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, sizeof(Stack)};
  Fiber.uc_link = &Main;
  makecontext(&Fiber, body, 0);
  swapcontext(&Main, &Fiber);
  drive();
}
