// Makes a binary tree of call paths of the given depth, up to 14, and prints the
// microseconds that a snapshot and a reset then take.

#include <stdio.h>
#include <stdlib.h>
#include <tally/tally.h>
#include <time.h>

static volatile long Depth;

// Each level has two functions of its own, as recursion would fold the paths together.
#define SIDE(Name, Number, Below)                                                                  \
  __attribute__((noinline)) void Name##Number(void) {                                              \
    if (Depth > (Number)) {                                                                        \
      left##Below();                                                                               \
      right##Below();                                                                              \
    }                                                                                              \
    Depth = Depth;                                                                                 \
  }
#define LEVEL(Number, Below) SIDE(left, Number, Below) SIDE(right, Number, Below)

static void left15(void) {}
static void right15(void) {}
LEVEL(14, 15)
LEVEL(13, 14)
LEVEL(12, 13)
LEVEL(11, 12)
LEVEL(10, 11)
LEVEL(9, 10)
LEVEL(8, 9)
LEVEL(7, 8)
LEVEL(6, 7)
LEVEL(5, 6)
LEVEL(4, 5)
LEVEL(3, 4)
LEVEL(2, 3)
LEVEL(1, 2)
LEVEL(0, 1)

static double microseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return ((double)Now.tv_sec * 1e6) + ((double)Now.tv_nsec / 1e3);
}

int main(int Count, char **Arguments) {
  enum { Times = 10 };
  Depth = Count > 1 ? strtol(Arguments[1], NULL, 10) : 0;
  left0();
  double Start = microseconds();
  for (int I = 0; I < Times; ++I)
    tally_snapshot("phase");
  double Middle = microseconds();
  for (int I = 0; I < Times; ++I)
    tally_reset();
  printf("%f %f\n", (Middle - Start) / Times, (microseconds() - Middle) / Times);
}
