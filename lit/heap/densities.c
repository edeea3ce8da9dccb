// However blocks lie in the heap, each is found again, and takes at most 24 bytes beyond a fixed
// amount. The program keeps its own books, and prints what the report must say.
//
// RUN: export TALLY_HEAP=1
// RUN: %tally-cc -O2 -fno-builtin %s -o %t
// DEFINE: %{check} = 2> %t.out && %heap-facts >> %t.out && FileCheck %s < %t.out && %facts --check \
// DEFINE:   'report["memory"]["tool"]["parts"]["heap_blocks"] <= 24 * 200000 + 4 * 2**20' > /dev/null
// RUN: %t dense %{check}
// RUN: %t sparse %{check}
// RUN: %if jemalloc %{ env LD_PRELOAD=libjemalloc.so.2 %t dense %{check} %}
//
// CHECK: expect [[FIGURES:.*]]
// CHECK: function replace [[FIGURES]] sizes=

#include <stdio.h>
#include <stdlib.h>

enum { Slots = 200000, BusySlots = 500 };
void *Blocks[Slots];
long Sizes[Slots], Count, Bytes, Live, Peak;

static unsigned pick(unsigned Below) {
  static unsigned long State = 1;
  State = (State * 6364136223846793005) + 1442695040888963407;
  return (State >> 33) % Below;
}

__attribute__((noinline)) void replace(unsigned Slot, long Size) {
  if (pick(8) == 0) {
    Blocks[Slot] = realloc(Blocks[Slot], Size);
  } else {
    free(Blocks[Slot]);
    Blocks[Slot] = malloc(Size);
  }
  ++Count;
  Bytes += Size;
  Live += Size - Sizes[Slot];
  Sizes[Slot] = Size;
  Peak = Live > Peak ? Live : Peak;
}

int main(int ArgumentCount, char **Arguments) {
  unsigned Usual = Arguments[ArgumentCount - 1][0] == 'd' ? 40 : 800;
  for (unsigned Step = 0; Step < 3 * Slots; ++Step) {
    unsigned Slot = Step < Slots ? Step : pick(Step % 2 ? Slots : BusySlots);
    replace(Slot, pick(200) == 0 ? 2040 + pick(16) : 1 + pick(Usual));
  }
  // The buffer of stdout would make a new peak.
  fprintf(stderr, "expect count=%ld bytes=%ld live=%ld peak=%ld\n", Count, Bytes, Live, Peak);
}
