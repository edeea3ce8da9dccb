// With -femulated-tls the probes still find the runtime's real thread-local word.
//
// RUN: %run-cc %O -femulated-tls %s
// RUN: %run-cc %O -femulated-tls -static %s
// RUN: %facts --check 'calls("step") == 5'

#include <stdio.h>

static _Thread_local int Steps;

__attribute__((noinline)) void step(void) { printf("%d\n", ++Steps); }

int main(void) {
  for (int I = 0; I < 5; ++I)
    step();
}
