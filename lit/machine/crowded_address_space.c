// The profile has room to grow in a process that maps a great deal, as AddressSanitizer does before
// the runtime starts, and as a large simulation does after.
//
// REQUIRES: x86_64
// RUN: for When in BEFORE AFTER; do \
// RUN:   %tally-cc %O -D$When %s -o %t && %t 2>&1 | count 0 && \
// RUN:   %facts --check 'not report["partial"]' | FileCheck %s || exit 1; \
// RUN: done
// CHECK: function leaf calls=4096

#include "../Inputs/many_paths.h"

#include <sys/mman.h>

#define UNPROBED __attribute__((no_instrument_function))

UNPROBED static void *take(size_t Size) {
  void *Start = mmap(NULL, Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED)
    _exit(1);
  return Start;
}

/// Takes 4 TB in ever smaller pieces, which leaves one gap: a small one among the libraries.
UNPROBED static void crowd(void) {
  enum { GapBytes = 128 << 10 };
  void *Gap = take(GapBytes);
  for (size_t Size = (size_t)1 << 40; Size >= 4096; Size /= 2)
    REPEAT(2) { take(Size); }
  munmap(Gap, GapBytes);
}

#ifdef BEFORE
__attribute__((used, section(".preinit_array"))) static void (*const First)(void) = crowd;
#endif

KEPT void leaf(void) { WORK(); }

int main(void) {
#ifdef AFTER
  crowd();
#endif
  level12();
  return 0;
}
