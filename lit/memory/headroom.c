// Headroom is what is left under the nearest limit.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: (ulimit -v 102400; %t) && %memory 'first["headroom"]["limit"] == "ulimit -v"' \
// RUN:   'first["headroom"]["limit_bytes"] == 100 * MIB' '70 < first["headroom"]["bytes"] / MIB < 80'
// RUN: (ulimit -v 102400 -d 51200; %t) && %memory 'first["headroom"]["limit"] == "ulimit -d"' \
// RUN:   '26.5 < first["headroom"]["bytes"] / MIB < 30'

#include "Inputs/touch.h"

int main(void) { mapAndTouch(20 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1); }
