// A callee jumps to its own caller, whose innermost call then returns at once. That call is the
// shortest, and ends before the sleep that follows it.
//
// RUN: %run-cc %O %s
// RUN: %facts --check 'row("walk")["calls"] == 12 and row("walk")["shortest_ns"] < 10e6'

#include "../Inputs/subject.h"

void walk(int Left);
KEPT void hop(int Left) { walk(Left); }

KEPT void walk(int Left) {
  if (Left == 0)
    return;
  hop(Left - 1);
  SLEEP_MS(20);
}

int main(void) {
  REPEAT(4) { walk(2); }
}
