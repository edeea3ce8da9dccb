// Ever new stacks fill the memory for samples, and no more. No CPU time is lost, and a deep
// recursion keeps its functions.
//
// RUN: %clang -O1 -g %s -o %t
// RUN: env TALLY_MEMORY_LIMIT=64K %tally run -- %t 2>&1 | grep 'Memory for samples ran out' > /dev/null
// RUN: %facts --check 'report["memory"]["tool"]["parts"]["cpu_samples"] <= 16384' \
// RUN:   --check 'sum(row["cpu_ns"] for row in report["functions"]) >= 0.9 * report["processes"][0]["cpu_ns"]' \
// RUN:   > /dev/null
// RUN: %tally run -- %t 2> /dev/null
// RUN: %facts --check 'total_cpu("main") >= 400e6 and total_cpu("deep") >= 400e6' > /dev/null

#include "../Inputs/burn.h"

typedef void Step(unsigned long, int);
static Step *const Steps[16];

#define STEP(N)                                                                                    \
  static KEPT void step##N(unsigned long Choices, int Depth) {                                     \
    if (Depth != 0)                                                                                \
      Steps[Choices % 16](Choices / 16, Depth - 1);                                                \
    for (int I = 0; I < 50; ++I)                                                                   \
      Sink = N;                                                                                    \
  }
#define ALL(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define NAME(N) step##N,
ALL(STEP)
static Step *const Steps[16] = {ALL(NAME)};

KEPT void deep(int Depth) {
  static unsigned long Random = 1;
  if (Depth != 0)
    deep(Depth - 1);
  else
    FOR_CPU_MS(500)
  for (int I = 0; I < 1000; ++I)
    step0(Random = Random * 6364136223846793005 + 1442695040888963407, 15);
  Sink = 0;
}

int main(void) {
  deep(500);
  return Sink;
}
