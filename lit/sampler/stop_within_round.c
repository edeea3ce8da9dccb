// A stop that comes in the middle of one of the watcher's rounds is charged to no function either.
//
// REQUIRES: gdb
// RUN: %tally-cc -O2 %s -o %t
// RUN: env TALLY_SAMPLES=1 gdb -q -nx -batch -ex 'handle SIG33 nostop noprint pass' \
// RUN:   -ex 'tbreak step' -ex run \
// RUN:   -ex 'tbreak tally::rt::checkSampleSignal' -ex continue -ex 'shell sleep 0.4' -ex continue %t
// RUN: %facts --check 'self("[stalled]") >= 300e6'

#include "../Inputs/burn.h"

KEPT void step(void) {
  for (volatile int Spin = 0; Spin < 100000; Spin = Spin + 1) {
  }
}

int main(void) {
  FOR_CPU_MS(200) { step(); }
}
