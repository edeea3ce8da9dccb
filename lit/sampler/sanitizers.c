// Under a sanitizer there are no signals, and CPU time still goes to functions. `tally run` does not
// keep a sanitizer's shared library from starting.
//
// RUN: %tally-cc -O2 -fsanitize=thread %s -o %t && %t && %facts --check 'total_cpu("work") >= 40e6' > /dev/null
// RUN: %tally report | grep 'a sanitizer' > /dev/null
// RUN: %tally-cc -O2 -fsanitize=address %s -o %t && %t && %facts --check 'total_cpu("work") >= 40e6' > /dev/null
// RUN: gcc -O2 -fsanitize=address %s -o %t && %tally run -- %t 2> /dev/null
// RUN: %facts --check 'report["processes"][0]["cpu_ns"] >= 40e6' > /dev/null

#include "../Inputs/burn.h"

KEPT void work(void) { BURN(50); }

int main(void) { work(); }
