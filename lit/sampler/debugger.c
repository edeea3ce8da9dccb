// In a static program, gdb does not know that the samples' signal is libc's, and would stop at each.
//
// REQUIRES: gdb
// RUN: %tally-cc -O2 -static %s -o %t && gdb -q -nx -batch -ex run %t | FileCheck %s
// RUN: %tally report | grep 'gdb was attached' > /dev/null
// CHECK-NOT: SIG33
// CHECK: exited normally

#include "../Inputs/burn.h"

int main(void) { BURN(50); }
