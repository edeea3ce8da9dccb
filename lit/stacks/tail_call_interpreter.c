// An interpreter's handlers jump to one another, so each is on the path from its first call to the
// end of the run, though no stack shows it. Its total is about the whole run, and no more.
//
// DEFINE: %{check} = %facts --check '0.9 <= total("op_00") / total("main") <= 1.05' \
// DEFINE:   --check 'total("op_77") >= 0.5 * total("main")' \
// DEFINE:   --check 'row("op_00")["total_cpu_ns"] <= 1.05 * report["processes"][0]["cpu_ns"]'
// RUN: %tally-cc -O2 %s -o %t && %t && %{check}
// RUN: env TALLY_SAMPLES=0 %t && %{check}

#include "../Inputs/burn.h"

typedef void Handler(unsigned long Random, long Left);
extern Handler *const Handlers[64];

/// Each handler leads to one of two others. The first does most of the work.
#define DEFINE(Octal)                                                                              \
  KEPT void op_##Octal(unsigned long Random, long Left) {                                          \
    if (Left == 0)                                                                                 \
      return;                                                                                      \
    for (int Step = 0; Step < (0##Octal == 0 ? 400 : 1); ++Step)                                   \
      WORK();                                                                                      \
    Handler *Next = Handlers[(2 * 0##Octal + (Random >> 63)) % 64];                                \
    __attribute__((musttail)) return Next(Random * 6364136223846793005 + 1, Left - 1);             \
  }
#define NAME(Octal) op_##Octal,
#define EIGHT(Do, High)                                                                            \
  Do(High##0) Do(High##1) Do(High##2) Do(High##3) Do(High##4) Do(High##5) Do(High##6) Do(High##7)
#define ALL(Do)                                                                                    \
  EIGHT(Do, 0)                                                                                     \
  EIGHT(Do, 1) EIGHT(Do, 2) EIGHT(Do, 3) EIGHT(Do, 4) EIGHT(Do, 5) EIGHT(Do, 6) EIGHT(Do, 7)

ALL(DEFINE)
Handler *const Handlers[64] = {ALL(NAME)};

int main(void) {
  unsigned long Seed = 1;
  FOR_CPU_MS(600) { Handlers[0](Seed++, 1000000); }
}
