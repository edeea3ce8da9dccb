// Random bytes in the place of a profile cost the program nothing, whichever probe meets them first.
//
// RUN: %tally-cc %O %s -o %t && cd "$TALLY_OUTPUT"
// RUN: for setting in TALLY_TIMING=adaptive TALLY_TIMING=exact TALLY_TIMING=off TALLY_HEAP=1; do \
// RUN:   for next in direct pointer callback exit; do rm -f *; \
// RUN:     env $setting %t $next 2>&1 | FileCheck %s || exit 1; \
// RUN: done; done
// CHECK-DAG: tally: warning: the profile '{{.*}}' was truncated or written over
// CHECK-DAG: done

#include "../Inputs/subject.h"

#include <stdio.h>
#include <stdlib.h>

KEPT void step(void) { WORK(); }
static void (*volatile Step)(void) = step;
static int compare(const void *A, const void *B) { return *(const int *)A - *(const int *)B; }

__attribute__((noinline, no_instrument_function)) static void shredAfter(int Rounds) {
  static int Done;
  // shred itself bypasses the page cache, and so fails now and then on a file that is mapped.
  if (++Done == Rounds)
    // NOLINTNEXTLINE(bugprone-command-processor)
    system("f=$(ls *.tally); dd if=/dev/urandom of=$f bs=$(stat -c %s $f) count=1 iflag=fullblock "
           "conv=notrunc status=none");
}

int main(int Count, char **Arguments) {
  char Next = *Arguments[1];
  REPEAT(20000) {
    shredAfter(Next == 'e' ? 20000 : 10000);
    int Numbers[] = {3, 1, 2};
    if (Next == 'd')
      step();
    else if (Next == 'p')
      Step();
    else if (Next == 'c')
      qsort(Numbers, 3, sizeof(int), compare);
  }
  puts("done");
}
