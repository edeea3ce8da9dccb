// SVE's vectors and predicates pass through the probes, on a thread's first call too. A function
// in streaming mode gets none.
//
// REQUIRES: sve
// RUN: %run-cc %O -march=armv8.2-a+sve %s && %facts | FileCheck %s
// RUN: %if sme %{ %run-cc %O -march=armv9-a+sme %s && %facts | FileCheck %s --check-prefix=SME %}
// CHECK: function blend calls=2000
// SME: site main -> streaming native calls=1

#include "../Inputs/subject.h"

#include <pthread.h>
#include <stdio.h>

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>

KEPT svint64_t blend(svbool_t Some, svint64_t A, svint64_t B) {
  WORK();
  return svadd_m(Some, A, B);
}

__attribute__((no_instrument_function)) static void *unprobed(void *Unused) {
  svint64_t Sums = svindex_s64(1, 1);
  svbool_t Some = svcmpne(svptrue_b64(), Sums, 1);
  REPEAT(1000) { Sums = blend(Some, Sums, svindex_s64(Round, 3)); }
  printf("%ld\n", svaddv(svptrue_b64(), Sums));
  return Unused;
}
#else
static void *unprobed(void *Unused) { return Unused; }
#endif

#ifdef __ARM_FEATURE_SME
KEPT void streaming(void) __arm_streaming { WORK(); }
#else
static void streaming(void) {}
#endif

int main(void) {
  pthread_t Thread;
  unprobed(NULL);
  pthread_create(&Thread, NULL, unprobed, NULL);
  pthread_join(Thread, NULL);
  streaming();
  WORK();
}
