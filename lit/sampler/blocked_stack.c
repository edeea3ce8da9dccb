// In a program without probes, a wait has its whole path, with frame pointers or without.
//
// RUN: %clang %O %s -o %t && %tally run -- %t 2> /dev/null
// RUN: %facts --check 'blocked("main > outer > inner > usleep") >= 100e6' > /dev/null

#include "../Inputs/subject.h"

KEPT void inner(void) { SLEEP_MS(300); }
KEPT void outer(void) { inner(), WORK(); }

int main(void) { outer(); }
