// Arguments, results and errno pass through every kind of probe bit for bit, on a first call too.
//
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %if avx2 %{ %run-cc %O -mavx2 -DBYTES=32 %s && %facts | FileCheck %s %}
// RUN: %if avx512f %{ %run-cc %O -mavx512f -DBYTES=64 %s && %facts | FileCheck %s %}
// CHECK: function mix calls=3000
// CHECK: function widen calls=3000

#include "../Inputs/subject.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#ifndef BYTES
#define BYTES 16
#endif
typedef double Vector __attribute__((vector_size(BYTES)));

KEPT Vector mix(Vector A, Vector B, Vector C, Vector D, Vector E, Vector F, Vector G, Vector H) {
  WORK();
  return (A + B * C - D + E * F - G + H) / 64;
}

KEPT long double widen(long double A, double B, long C, long D, long E, long F, long G, long H) {
  WORK();
  return (A / 3) + B + (long double)(C + (2 * D) + (3 * E) + (5 * F) + (7 * G) + (11 * H));
}

typeof(mix) *volatile Mix = mix;
typeof(widen) *volatile Widen = widen;

#define CALL(Mixer, Widener)                                                                       \
  (V = Mixer(V, V + 1, V + 2, V + 3, V + 4, V + 5, V + 6, Lanes),                                  \
   L = Widener(L, V[0], Round, 2, 3, 4, 5, 6))

static Vector Lanes;

// Its first call is a thread's first probe.
__attribute__((no_instrument_function)) static void *unprobed(void *Unused) {
  Vector V = Lanes;
  long double L = 1;
  errno = EDOM;
  REPEAT(1000) {
    CALL(mix, widen);
    printf("%a %La %d\n", V[(BYTES / 8) - 1], L, errno);
  }
  return Unused;
}

int main(void) {
  REPEAT(BYTES / 8) { Lanes[Round] = 0.1 * (double)(Round + 1); }
  Vector V = Lanes;
  long double L = 1;
  errno = ERANGE;
  REPEAT(1000) {
    CALL(mix, widen);
    CALL(Mix, Widen);
    printf("%a %La %d\n", V[(BYTES / 8) - 1], L, errno);
  }
  pthread_t Thread;
  pthread_create(&Thread, NULL, unprobed, NULL);
  pthread_join(Thread, NULL);
}
