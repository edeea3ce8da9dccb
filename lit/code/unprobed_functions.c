// Functions that cannot or must not have probes are native.
//
// RUN: %run-cc %O %verify %s && %facts | FileCheck %s
// CHECK-DAG: site main -> bare native calls=1
// CHECK-DAG: site main -> unwanted native calls=1
// CHECK-DAG: site main -> getpid native calls=1
// CHECK-DAG: path main > unwanted > helper calls=1

#include "../Inputs/subject.h"

KEPT __attribute__((naked)) int bare(void) {
  __asm__(X86_OR_ARM("movl $7, %eax", "mov w0, #7") "\nret");
}

KEPT static void helper(void) { WORK(); }
KEPT __attribute__((no_instrument_function)) void unwanted(void) { helper(); }

// This body is available_externally: the one that runs is libc's.
extern inline __attribute__((gnu_inline, noinline)) pid_t getpid(void) { return (pid_t)Sink; }

int main(void) {
  unwanted();
  return bare() + (getpid() > 1);
}
