// A function in a header, in a folder of its own.

#ifndef TALLY_LIT_FILTERS_HELPER_H
#define TALLY_LIT_FILTERS_HELPER_H

extern "C" [[gnu::noinline]] inline void helper(volatile int *Sink) { *Sink = 2; }

#endif
