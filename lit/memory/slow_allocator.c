// An allocator that does not answer in time does not hold up the exit, and leaves no figures.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %memory 'about(pages["heap"], 8)' 'allocator is None'

#include "Inputs/touch.h"

#include <malloc.h>

__attribute__((no_instrument_function)) struct mallinfo2 mallinfo2(void) {
  for (;;)
    pause();
}

int main(void) {
  for (int Block = 0; Block < 8 * 16; ++Block)
    touch(malloc(MIB / 16), MIB / 16);
}
