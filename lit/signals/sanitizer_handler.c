// A sanitizer still reports a crash.
//
// RUN: %tally-cc %O -fsanitize=address %s -o %t
// RUN: not env ASAN_OPTIONS=symbolize=0 %t 2>&1 | FileCheck %s
// CHECK: AddressSanitizer: SEGV on unknown address

static int *volatile Null;

int main(void) { *Null = 1; }
