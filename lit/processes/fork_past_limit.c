// Counts stay exact in a child that inherits both whole and cut paths, however they are timed.
//
// DEFINE: %{check} = %facts --check 'not report["partial"]' \
// DEFINE:   --check 'all(one["paths_cut"] for one in report["processes"])' | FileCheck %s
// RUN: export TALLY_MEMORY_LIMIT=128K && %run-cc %O %s && %{check}
// RUN: env TALLY_TIMING=off %t && %{check}
// The parent makes 4,096 calls, and the child the last 3,096 again.
// CHECK: function leaf calls=7192

#include "../Inputs/many_paths.h"
#include "Inputs/children.h"

static pid_t Child;

KEPT void leaf(void) {
  static int Calls;
  if (++Calls == 1000)
    Child = fork();
}

int main(void) {
  level12();
  if (Child != 0)
    await(Child);
}
