// Probes add at most 16 bytes to each frame of a recursion: direct, mutual, through a pointer
// or through another file.
//
// RUN: %clang %O %s %S/Inputs/relay.c -o %t.plain && %t.plain > %t.before
// RUN: %tally-cc %O %s %S/Inputs/relay.c -o %t && %t > %t.after
// RUN: paste %t.before %t.after | %if O0 %{ grep -v pointer | %} awk '{ print $1, $4 - $2 <= 16 }' \
// RUN:   | FileCheck %s %if O2 %{ --check-prefixes=CHECK,OPTIMISED %}
// CHECK: direct 1
// CHECK: many_sites 1
// CHECK: mutual 1
// OPTIMISED: pointer 1
// CHECK: abroad 1

#include "../Inputs/subject.h"

#include <stdio.h>

enum { Depth = 1000 };
static char *Bottom;

KEPT void reach(void) { Bottom = __builtin_frame_address(0); }
KEPT void use(long Value) { Sink = Value; }

KEPT void direct(long Left) {
  Left == 0 ? reach() : direct(Left - 1);
  use(Left);
}

KEPT void many_sites(long Left) {
  use(1), use(2), use(3), use(4), use(5), use(6);
  Left == 0 ? reach() : many_sites(Left - 1);
  use(Left), WORK();
}

void other(long Left);
KEPT void mutual(long Left) {
  use(1);
  Left <= 0 ? reach() : other(Left - 1);
  use(Left), WORK();
}
KEPT void other(long Left) {
  use(2);
  mutual(Left - 1);
  use(Left), WORK();
}

extern void (*volatile Next)(long);
KEPT void pointer(long Left) {
  use(1), use(2), use(3), use(4), use(5), use(6);
  Left == 0 ? reach() : Next(Left - 1);
  use(Left), WORK();
}
void (*volatile Next)(long) = pointer;

void relay(long Left);
KEPT void abroad(long Left) {
  use(1), use(2), use(3);
  Left <= 0 ? reach() : relay(Left - 1);
  use(4), WORK();
}

#define MEASURE(Name)                                                                              \
  Name(Depth);                                                                                     \
  printf(#Name " %ld\n", (long)((char *)__builtin_frame_address(0) - Bottom) / Depth)

int main(void) {
  MEASURE(direct);
  MEASURE(many_sites);
  MEASURE(mutual);
  MEASURE(pointer);
  MEASURE(abroad);
}
