// Prints the share of a second for which a busy thread was kept from its work: by the kernel's
// tick, by a signal's handler, or by another thread on its core. Its argument is the depth of its
// stack.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1000000000 + Time.tv_nsec;
}

static double watch(void) {
  // A longer gap is another process's turn, which says nothing of Tally.
  const long Shortest = 500, Longest = 500000, Whole = 1000000000;
  long Seen = 0, Lost = 0;
  for (long Last = now(), Next = 0; Seen < Whole; Last = Next) {
    Next = now();
    Seen += Next - Last < Longest ? Next - Last : 0;
    Lost += Next - Last < Longest && Next - Last > Shortest ? Next - Last : 0;
  }
  return (double)Lost / (double)Seen;
}

__attribute__((noinline)) static double descend(int Depth) {
  volatile double Share = Depth == 0 ? watch() : descend(Depth - 1);
  return Share;
}

int main(int Count, char **Arguments) {
  printf("%f\n", descend(Count > 1 ? atoi(Arguments[1]) : 0));
}
