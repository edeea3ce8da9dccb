// Calls that no sample has met have a count but no total, which does not make them recursive.
//
// RUN: %tally-cc %O --tally-light %s -o %t && env TALLY_SAMPLES=0 %t
// RUN: %tally report --function compare | FileCheck %s
//
// CHECK: {{^ *}}- 1 callback [unprobed]

#include <stdlib.h>

static int compare(const void *A, const void *B) { return *(const int *)A - *(const int *)B; }

int main(void) {
  int Numbers[] = {2, 1};
  qsort(Numbers, 2, sizeof(int), compare);
}
