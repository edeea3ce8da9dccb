// Resolvers run before the runtime or thread-local storage exists; what they choose is counted.
//
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %run-cc %O -Wl,-z,now %s && %facts | FileCheck %s
// RUN: %run-cc %O -static %s && %facts | FileCheck %s
// RUN: %run-cc %O %static-pie %s && %facts | FileCheck %s
// CHECK: function chosen calls=5
// CHECK: function cloned.{{[a-z0-9.]+}} calls=5

#include "../Inputs/subject.h"

KEPT void chosen(void) { WORK(); }
KEPT static int helper(void) { return Sink == 0; }
static void (*resolve(void))(void) { return helper() ? chosen : NULL; }
void dispatched(void) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) void cloned(void) { WORK(); }

int main(void) {
  REPEAT(5) {
    dispatched();
    cloned();
  }
}
