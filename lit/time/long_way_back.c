// The way back from a deep recursion is its own time, not that of the last function it called.
//
// RUN: %run-cc -O2 %s
// RUN: %facts --check 'row("seed")["self_ns"] < total("hash") / 5'

#include "../Inputs/subject.h"

#include <stdio.h>

KEPT unsigned long seed(void) { return Sink; }

KEPT unsigned long hash(unsigned long Left) {
  if (Left == 0)
    return seed() + 1;
  unsigned long Rest = hash(Left - 1);
  return ((Rest ^ (Rest >> 7)) * 31) + Left;
}

int main(void) {
  unsigned long Sum = 0;
  REPEAT(200000) { Sum += hash(200); }
  printf("%lu\n", Sum);
}
