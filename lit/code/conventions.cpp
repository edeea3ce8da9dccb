// Other calling conventions, and thunks that pass on variable arguments, work as before.
//
// RUN: %run-cxx %O %verify %s && %facts | FileCheck %s
// CHECK-DAG: function keepsMost calls=1000
// CHECK-DAG: function keepsNone calls=1000
// CHECK-DAG: function windows calls=1000
// CHECK-DAG: function _ZN4Both3sumEiz calls=1000

#include "../Inputs/subject.h"

#include <cstdarg>
#include <cstdio>

// Before 17, Clang loses the result of the first kind, with or without probes, and lacks the
// second.
#if __clang_major__ > 16
#define KEEPS_MOST __attribute__((preserve_most))
#define KEEPS_NONE __attribute__((preserve_none))
#else
#define KEEPS_MOST
#define KEEPS_NONE
#endif

KEPT KEEPS_MOST long keepsMost(long A) { return A + WORK(); }
KEPT __attribute__((ms_abi)) long windows(long A, long B) { return keepsMost(A) - B; }
KEPT KEEPS_NONE long keepsNone(long A, long B, long C, long D, long E, long F, long G, long H,
                               long I, long J, long K, long L) {
  return windows(A + B + C + D + E + F, G + H + I + J + K + L);
}

struct First {
  virtual void other() {}
};
struct Second {
  virtual double sum(int Count, ...) = 0;
};
struct Both : First, Second {
  double sum(int Count, ...) override {
    va_list Rest;
    va_start(Rest, Count);
    double Sum = Count + va_arg(Rest, double);
    va_end(Rest);
    return Sum;
  }
};

int main() {
  Both Object;
  Second *volatile Any = &Object;
  REPEAT(1000) {
    printf("%ld %a\n", keepsNone(Round, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), Any->sum(1, 0.5));
  }
}
