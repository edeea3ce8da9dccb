// Past the memory limit, one node stands for all calls of work. Its two callers call it equally
// often, so only the samples' stacks can tell that nearly all of its time was for one of them.
//
// RUN: %tally-cc -O2 %s -o %t && env TALLY_MEMORY_LIMIT=1M %t
// RUN: %facts --check 'row("heavy")["estimated"] and total("heavy") > 0.8 * total("work")' \
// RUN:   --check 'total("brief") < 0.2 * total("work") > total("leave")' > /dev/null

#include "../Inputs/burn.h"

#define LEVEL(Name, Next)                                                                          \
  KEPT void Name##a(void) { Next##a(), Next##b(), Sink = 0; }                                      \
  KEPT void Name##b(void) { Next##a(), Next##b(), Sink = 1; }
#define LEVELS(Name, Next)                                                                         \
  LEVEL(Name##1, Next) LEVEL(Name##2, Name##1) LEVEL(Name##3, Name##2) LEVEL(Name, Name##3)

KEPT void leafa(void) { Sink = 0; }
KEPT void leafb(void) { Sink = 1; }
LEVELS(low, leaf)
LEVELS(middle, low)
LEVELS(high, middle)
LEVELS(top, high)

KEPT void work(int Ms) { BURN(Ms); }
KEPT void leave(void) { work(0); }
KEPT void brief(void) { leave(), Sink = 0; }
KEPT void heavy(void) { work(500), Sink = 0; }

int main(void) {
  topa();
  brief();
  heavy();
  Sink = 0;
}
