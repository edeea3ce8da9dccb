// A recursive call's timer ends with it, whichever probe follows: one that is shared with the next
// call, after a tail call back, or one in an exception handler.
//
// RUN: %run-cxx -Os %s
// RUN: %facts --check 'row("bounce")["shortest_ns"] < 50e6 and row("handle")["shortest_ns"] < 50e6'

#include "../Inputs/subject.h"

KEPT void nap() { SLEEP_MS(50); }

extern "C" void bounce(int Left);
KEPT void hop(int Left) { bounce(Left); }
KEPT void bounce(int Left) {
  if (Left == 0)
    return;
  hop(Left - 1);
  nap();
  WORK();
}

KEPT void fail() {
  if (Sink >= 0)
    throw 1;
}
extern void (*volatile Again)(int);
KEPT void handle(int Left) {
  try {
    if (Left != 0)
      fail();
  } catch (int) {
    Again(Left - 1);
    nap();
  }
}
void (*volatile Again)(int) = handle;

int main() {
  bounce(1);
  handle(1);
}
