// An allocator that does not answer in time does not hold up the exit, and leaves no figures.
// It is asked in a copy of the process, unless a fork could harm some of its memory.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %memory 'about(pages["heap"], 8)' 'allocator is None'
// RUN: %tally-cc -O2 -DANSWERS %s -o %t && %t && %memory 'about(allocator["in_use_bytes"], 8)'
// RUN: %t sensitive && %memory 'allocator is None'

#include "Inputs/touch.h"

#include <malloc.h>

#ifndef ANSWERS
__attribute__((no_instrument_function)) struct mallinfo2 mallinfo2(void) {
  for (;;)
    pause();
}
#endif

int main(int Count, char **Arguments) {
  if (Arguments[Count - 1][0] == 's')
    madvise(mmap(NULL, MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), MIB, MADV_DONTFORK);
  for (int Block = 0; Block < 8 * 16; ++Block)
    touch(malloc(MIB / 16), MIB / 16);
}
