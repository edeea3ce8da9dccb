// A hot call of the C++ library throws, and a frame of the same function catches that further up.
// The timed call between the two ends there, and not after the handler's sleep.
//
// RUN: %tally-cxx %O %s -o %t && %t
// RUN: %facts --check 'row("timed")["shortest_ns"] < 50e6'

#include "../Inputs/subject.h"

#include <string>

static std::string Text = "abc";

KEPT void walk(int Left);
KEPT void timed(int Left) { SLEEP_MS(1), walk(Left), WORK(); }
KEPT void heat(int Left) {
  REPEAT(5000) { walk(-1); }
  walk(Left), WORK();
}

KEPT void walk(int Left) {
  if (Left <= 0) {
    Sink = Text.compare(Left < 0 ? 0 : 9, 1, "a");
    return;
  }
  try {
    Left == 2 ? heat(Left - 1) : timed(Left - 1);
  } catch (...) {
    SLEEP_MS(50);
  }
  WORK();
}

int main() {
  REPEAT(4) { walk(3); }
}
