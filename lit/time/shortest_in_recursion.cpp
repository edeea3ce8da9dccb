// In a recursion, a tail call, a throw or an untimed function may hide the end of a call. The
// shortest call is then absent, and never that of a longer one. The longest is still known.
//
// RUN: %run-cxx -O2 %s
// RUN: %facts --check 'all(calls(f) >= 2 and (row(f)["shortest_ns"] or 0) < 20e6 \
// RUN:   for f in ("hop", "rarely", "thrown", "outer", "inner"))' \
// RUN:   --check 'all(row(f)["longest_ns"] >= 20e6 for f in ("hop", "rarely", "thrown"))'

#include "../Inputs/subject.h"

extern "C" void bounce(int Left);
KEPT void hop(int Left) { bounce(Left); }
KEPT void bounce(int Left) {
  if (Left != 0)
    hop(Left - 1), SLEEP_MS(20);
}

extern "C" void rarely(int Left);
KEPT __attribute__((cold)) void coldHop(int Left) { rarely(Left); }
KEPT void rarely(int Left) {
  if (Left != 0)
    coldHop(Left - 1), SLEEP_MS(20);
}

KEPT void thrown(int Left) {
  if (Left == 0)
    throw 1;
  try {
    thrown(Left - 1);
  } catch (int) {
    SLEEP_MS(20);
  }
}

extern "C" void outer(int Left);
KEPT void hot(int Left) {
  if (Left >= 0)
    outer(Left);
  WORK();
}
KEPT void inner(int Left) {
  REPEAT(300) { hot(-1); }
  hot(Left);
  WORK();
}
KEPT void outer(int Left) {
  if (Left != 0)
    inner(Left - 1), SLEEP_MS(20);
}

int main() {
  bounce(3);
  rarely(3);
  thrown(3);
  outer(3);
}
