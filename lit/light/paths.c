// Light functions get paths and times from samples, even in a stripped program. A path has a count
// where the counts leave no doubt, and a function that has left by a tail call keeps its total.
//
// RUN: %tally-cc %O --tally-light %s -o %t && llvm-strip %t && env TALLY_PRINT=timers %t 2> %t.log
// RUN: grep -E '~[0-9.]+ m?s +~[0-9.]+ m?s +4 .* burn$' %t.log
// RUN: %facts --check 'total("burn") > 100e6 and row("burn")["estimated"]' \
// RUN:   --check 'cpu("main > relay > burn") > cpu("burn") / 4' \
// RUN:   --check '{row["calls"] for row in report["paths"] if row["symbol"] == "burn"} == {2, None}' \
// RUN:   --check 'total("main") > total("burn") and total("usleep") > 20e6' | FileCheck %s
// RUN: %facts --net > /dev/null
//
// CHECK-DAG: function burn calls=4 child_calls
// CHECK-DAG: function shared calls=2 child_calls=2
// CHECK-DAG: path main calls=1
// CHECK-DAG: path main > relay calls=2
// CHECK-DAG: path main > relay > burn calls=2
// CHECK-DAG: path main > phase > shared calls=1
// CHECK-DAG: path main > usleep calls=1

#include "../Inputs/burn.h"

#include <unistd.h>

static KEPT void burn(void) { BURN(125); }

KEPT void relay(void) { burn(); }

KEPT void shared(void) {
  burn();
  Sink = 0;
}

KEPT void phase(void) {
  shared();
  Sink = 0;
}

int main(void) {
  relay();
  phase();
  relay();
  shared();
  usleep(50000);
}
