// Probes add at most 16 bytes to each frame of a recursion: direct, mutual, through a pointer,
// through another file or through qsort.
//
// RUN: %clang %O %s %S/Inputs/relay.c -o %t.plain && %t.plain > %t.before
// RUN: %tally-cc %O %s %S/Inputs/relay.c -o %t && %t > %t.after
// RUN: paste %t.before %t.after | awk '{ print $1, $4 - $2 <= 16 }' | FileCheck %s
// CHECK: direct 1
// CHECK: many_sites 1
// CHECK: mutual 1
// CHECK: pointer 1
// CHECK: pointers 1
// CHECK: abroad 1
// CHECK: sorting 1
// CHECK: sharing 1
// CHECK: arguments 1

#include "../Inputs/subject.h"

#include <stdio.h>
#include <stdlib.h>

enum { Depth = 1000 };
static char *Bottom;

KEPT void reach(void) { Bottom = __builtin_frame_address(0); }
KEPT void use(long Value) { Sink = Value; }
KEPT long echo(long Value) { return use(Value), Sink; }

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

static void (*volatile Use)(long) = use;
extern void (*volatile Again)(long);
KEPT void pointers(long Left) {
  Use(1), Use(2), Use(3), Use(4);
  Left == 0 ? reach() : Again(Left - 1);
  Use(Left), WORK();
}
void (*volatile Again)(long) = pointers;

void relay(long Left);
KEPT void abroad(long Left) {
  use(1), use(2), use(3);
  Left <= 0 ? reach() : relay(Left - 1);
  use(4), WORK();
}

KEPT static int compare(const void *First, const void *Second) {
  long Left = *(const long *)First - 1;
  long Pair[] = {Left, Left};
  use(1), use(2), use(3);
  Left < 0 ? reach() : qsort(Pair, 2, sizeof(long), compare);
  return use(4), First == Second;
}
static void sorting(long Left) { compare(&Left, NULL); }

/// Without probes, Left and Twice happen to share one saved register.
KEPT static void sharing(long Left) {
  long Twice = echo(Left + Left);
  Left == 0 ? reach() : sharing(Left - 1);
  Sink = Twice;
}

/// Its call leaves the probes few registers.
KEPT static void six(long Left, long A, long B, long C, long D, long E) {
  Left == 0 ? reach() : six(Left - 1, B, C, D, E, A);
  Use(A), WORK();
}
static void arguments(long Left) { six(Left, Sink, Sink, Sink, Sink, Sink); }

#define MEASURE(Name)                                                                              \
  Name(Depth);                                                                                     \
  printf(#Name " %ld\n", (long)((char *)__builtin_frame_address(0) - Bottom) / Depth)

int main(void) {
  MEASURE(direct);
  MEASURE(many_sites);
  MEASURE(mutual);
  MEASURE(pointer);
  MEASURE(pointers);
  MEASURE(abroad);
  MEASURE(sorting);
  MEASURE(sharing);
  MEASURE(arguments);
}
