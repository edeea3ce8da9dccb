// Sanitizers find nothing to report in the probes, and their own calls are not counted.
//
// RUN: for Kind in address undefined thread memory; do \
// RUN:   %tally-cc %O -fsanitize=$Kind %s -o %t && %t 2>&1 | count 0 && %facts | FileCheck %s || exit 1; \
// RUN: done
// RUN: %if O2 && lld-plugins %{ for Kind in '=thin -fsanitize=address' '=full -fsanitize=thread'; do \
// RUN:   %tally-cc -O2 -flto$Kind %s -o %t && %t 2>&1 | count 0 && %facts | FileCheck %s || exit 1; \
// RUN: done %}
// CHECK: function compare calls=2
// CHECK: function step calls=2000
// CHECK: kinds direct=1 virtual=0 indirect=2000 native=4 special=0

#include "../Inputs/subject.h"

#include <pthread.h>
#include <search.h>

static int step(int Value) { return Value + 1; }
static int (*volatile Step)(int) = step;

static int compare(const void *Left, const void *Right) {
  return *(const int *)Left - *(const int *)Right;
}

KEPT void *work(void *Unused) {
  int Value = 0;
  REPEAT(1000) { Value = Step(Value); }
  void *Found = lfind(&Value, &Value, &(size_t){1}, sizeof(int), compare);
  return Found ? Unused : NULL;
}

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, work, NULL);
  void *Result = work(&Thread);
  pthread_join(Thread, NULL);
  return Result == NULL;
}
