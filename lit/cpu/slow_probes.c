// Time that samples find in the probes' own routines counts as overhead, however few the calls:
// all of it beside a site with many targets, and else half.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --check '0.2 < report["processes"][0]["overhead_ns"] / row("main")["total_cpu_ns"] < 0.7'
// RUN: %t many
// RUN: %facts --check '0.7 < report["processes"][0]["overhead_ns"] / row("main")["total_cpu_ns"]'

#include "../Inputs/burn.h"
#include "../Inputs/numbered.h"

#define DEFINE(N)                                                                                  \
  static int t##N(void) { return N; }
#define LIST(N) t##N,

HUNDRED(DEFINE, 1)
HUNDRED(DEFINE, 2)
int (*volatile Targets[])(void) = {HUNDRED(LIST, 1) HUNDRED(LIST, 2)};

/// It stands in for a routine that misses the caches, as it does among thousands of targets.
__attribute__((noinline, no_instrument_function)) void __tally_slow_routine(void) { BURN(250); }

int main(int Count, char **Words) {
#pragma clang loop unroll(disable)
  for (int I = 0; Count > 1 && I < 200; ++I)
    Targets[I]();
  __tally_slow_routine();
}
