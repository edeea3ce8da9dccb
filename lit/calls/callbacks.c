// A callback shows under the native code that calls it, also when it ends in a tail call.
//
// RUN: %run-cc %O %s
// RUN: %facts --check "calls('main > qsort > compare') == $(head -1 %t.expected)" \
// RUN:   --check 'calls("main > qsort > compare > strcmp") == calls("compare")' \
// RUN:   --check 'row("qsort")["child_calls"] == calls("compare")' | FileCheck %s
// CHECK-DAG: site main -> qsort native calls=2
// CHECK-DAG: path main > after calls=1
// CHECK-DAG: kinds direct=1 virtual=0 indirect=0

#include "../Inputs/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *Left, const void *Right) {
  WORK();
  return strcmp(Left, Right);
}

KEPT void after(void) { printf("%u\n", Sink); }

int main(void) {
  static char Words[500][2];
  REPEAT(500) { Words[Round][0] = (char)('a' + (Round * 7 % 26)); }
#pragma nounroll
  REPEAT(2) { qsort(Words, 500, 2, compare); }
  after();
}
