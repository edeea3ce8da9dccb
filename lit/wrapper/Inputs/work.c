// The library half of the program that the wrapper tests build.

volatile int Sink;

__attribute__((noinline)) void work(void) { Sink = Sink + 1; }

int accessor(void) { return Sink; }
