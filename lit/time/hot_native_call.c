// A native call that is no longer timed still gets the time for which it blocks.
//
// RUN: %tally-cc %O %s -o %t && %t && %facts --check 'self("poll") >= 50e6' | FileCheck %s
// CHECK: function poll calls=20000 child_calls=0 native=1

#include "../Inputs/subject.h"

#include <poll.h>

int main(void) {
  REPEAT(20000) { poll(NULL, 0, Round == 15000 ? 100 : 0); }
}
