// Heap accounting, regions, events and snapshots work with light probes.
//
// RUN: %tally-cxx %O --tally-light %s -o %t && env TALLY_HEAP=1 %t
// RUN: %facts --check 'row("keep")["alloc_count"] == 30 and row("keep")["live_bytes"] == 3000' \
// RUN:   --check 'row("copy")["alloc_count"] == 30 and row("copy")["alloc_bytes"] == 30 * 6' \
// RUN:   --check 'total("busy") > 50e6 and total("burn") > 0.8 * total("busy")' | FileCheck %s
// RUN: %facts --from early | FileCheck %s --check-prefix=LATE
// RUN: %tally report --events | grep 'turn 2'
//
// CHECK-DAG: function busy calls=1
// CHECK-DAG: function keep calls=30
// LATE-DAG: function keep calls=20
// LATE-DAG: site fill -> copy indirect calls=20

#include "../Inputs/burn.h"

#include <cstring>
#include <tally/tally.h>

void *volatile Block;

KEPT void keep() { Block = new char[100]; }
KEPT void copy(const char *Text) { Block = strdup(Text); }
void (*volatile Copy)(const char *) = copy;

KEPT void fill(int Count) {
  for (volatile int I = 0; I < Count; I = I + 1) {
    keep();
    Copy("hello");
  }
}

KEPT void burn() { BURN(100); }

int main() {
  fill(10);
  tally_snapshot("early");
  TALLY_LOG("turn %d", 2);
  fill(20);
  TALLY_REGION("busy");
  burn();
}
