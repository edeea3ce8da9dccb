// Time that samples find in the probes' own routines counts as overhead, however few the calls.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --check 'report["processes"][0]["overhead_ns"] >= 50e6'

#include "../Inputs/burn.h"

/// It stands in for a routine that misses the caches, as it does among thousands of targets.
__attribute__((noinline, no_instrument_function)) void __tally_slow_routine(void) { BURN(250); }

int main(void) { __tally_slow_routine(); }
