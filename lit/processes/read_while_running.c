// A process that is busy making records can be read again and again, and goes on.
//
// RUN: %tally-cc %O %s -o %t && mkfifo %t.ready
// RUN: { env TALLY_MEMORY_LIMIT=256K %t > %t.ready & } && pid=$! && trap "kill -9 $pid" EXIT
// RUN: read < %t.ready
// RUN: for round in 1 2 3; do \
// RUN:   %facts --check 'calls("leaf") >= 4096 and total("main") >= 20e6' | FileCheck %s || exit 1; \
// RUN: done
// CHECK: process ended=running

#include "../Inputs/many_paths.h"

KEPT void leaf(void) { WORK(); }

int main(void) {
  level12();
  SLEEP_MS(20);
  write(STDOUT_FILENO, "\n", 1);
  for (;;) {
    level12();
    SLEEP_MS(1);
  }
}
