// --tally-before-inlining counts the calls of the source, which the optimiser would have inlined,
// merged, hoisted, dropped or turned into a loop. What a filter leaves out is still inlined.
//
// RUN: %tally-cc -O2 --tally-before-inlining --tally-exclude=unwanted %s -o %t && %t
// RUN: %facts | FileCheck %s --implicit-check-not=unwanted
// RUN: %tally-cc -O2 -flto --tally-before-inlining --tally-exclude=unwanted %s -o %t && %t
// RUN: %facts | FileCheck %s --implicit-check-not=unwanted
//
// CHECK-DAG: function square calls=201
// CHECK-DAG: function forced calls=100
// CHECK-DAG: function down calls=1000001
// CHECK-DAG: function empty calls=1
// CHECK-DAG: path main > forced > square calls=100

#include <emmintrin.h>
#include <stdlib.h>

__attribute__((const)) static int square(int X) { return X * X; }
__attribute__((always_inline)) static inline int forced(int X) { return square(X) + 1; }
static int unwanted(int X) { return X + 1; }
static void empty(void) {}
// Too deep for the stack, unless the call stays a jump.
static int down(int N) { return N == 0 ? 0 : down(N - 1); }
// This compiles only where it is inlined.
__attribute__((always_inline)) static inline void immediate(int X) {
  __asm__ volatile("" : : "i"(X));
}

int main(void) {
  int Sum = _mm_cvtsi128_si32(_mm_setzero_si128());
  for (int I = 0; I < 100; ++I)
    Sum += square(3) + forced(2) + unwanted(0);
  (void)square(Sum);
  empty();
  immediate(4);
  return Sum == 1500 ? down(1000000) : EXIT_FAILURE;
}
