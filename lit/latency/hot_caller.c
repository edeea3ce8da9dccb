// A named function below a caller that is too short to time has all its calls in the histogram, the
// last one too, in the whole run and on each side of a snapshot. Its caller's time stays its own.
//
// RUN: %tally-cc %O %s -o %t && not --crash env TALLY_LATENCY=handle %t
// RUN: %rows latencies --check 'rows[0]["calls"] == 20001 and rows[0]["histogram"][-1]["max_ns"] >= 5e6' > /dev/null
// RUN: %rows latencies --to half --check 'rows[0]["calls"] == 20000' > /dev/null
// RUN: %rows latencies --from half --check 'rows[0]["calls"] == 1 and rows[0]["p50_ns"] >= 4.9e6' > /dev/null
// RUN: %facts --check 'total("dispatch") >= total("handle") >= 5e6' | FileCheck %s
// CHECK: path main > dispatch > handle calls=20001

#include "../Inputs/subject.h"

#include <signal.h>
#include <tally/tally.h>

KEPT void handle(int IsSlow) { IsSlow ? SLEEP_MS(5) : WORK(); }
KEPT void dispatch(int IsSlow) { handle(IsSlow), WORK(); }

int main(void) {
  REPEAT(20000) dispatch(0);
  tally_snapshot("half");
  dispatch(1);
  raise(SIGKILL);
}
