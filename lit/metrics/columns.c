// Each metric has a self and a total for functions and regions, in every format. The budget drops a
// busy path, which is marked, and leaves the totals above it whole.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: env TALLY_METRICS=' CPU, sys faults,cs,,cpu,heap,headroom,cyclez' %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING
// WARNING: warning: there is no metric 'cyclez' in TALLY_METRICS
// WARNING-NEXT: did you mean cycles?
// WARNING-NOT: warning
//
// RUN: %facts --timers-off --check 'row("burn")["metrics"]["cpu"]["total"] >= 30e6' \
// RUN:   --check 'total("burn") >= 28e6' \
// RUN:   --check 'total("nap") - row("nap")["metrics"]["cpu"]["total"] >= 10e6' \
// RUN:   --check 'row("main")["metrics"]["cpu"]["total"] >= \
// RUN:     sum(row(f)["metrics"]["cpu"]["total"] for f in ("burn", "nap", "touch", "loop"))' \
// RUN:   --check 'row("nap")["metrics"]["context-switches"]["total"] >= 5' \
// RUN:   --check '2000 <= row("touch")["metrics"]["page-faults"]["self"] < 2100' \
// RUN:   --check '1000 <= row("second half")["metrics"]["page-faults"]["total"] < 1100' \
// RUN:   --check '2000 <= row("main")["metrics"]["page-faults"]["total"] < 3000' \
// RUN:   --check 'all(m["total_complete"] for m in row("main")["metrics"].values())' \
// RUN:   --check 'row("touch")["metrics"]["sys"]["self_complete"]' \
// RUN:   --check 'not row("tiny")["metrics"]["cpu"]["total_complete"]' \
// RUN:   --check 'not row("busy")["metrics"]["cpu"]["total_complete"]' \
// RUN:   --check 'not row("loop")["metrics"]["cpu"]["self_complete"]' \
// RUN:   --check 'row("loop")["metrics"]["cpu"]["total_complete"]' \
// RUN:   --check 'not row("sometimes")["metrics"]["cpu"]["total_complete"]' \
// RUN:   --check 'row("paused")["metrics"]["page-faults"]["total"] < 100'
//
// RUN: env COLUMNS=120 %tally report --sort page-faults | FileCheck %s --check-prefix=TEXT
// TEXT: self cpu  total cpu  self sys  total sys  function
// TEXT-NEXT: touch
// TEXT: self page-faults  total page-faults
// TEXT-NEXT: 2,0{{[0-9][0-9]}} {{.*}} touch
// TEXT: >{{[0-9,]+}} tiny
// TEXT: Metrics are complete unless marked
//
// A narrow page has a table for each metric, and every table names its rows.
// RUN: env COLUMNS=60 %tally report --sort page-faults | FileCheck %s --check-prefix=NARROW
// RUN: env COLUMNS=60 %tally report --function touch | FileCheck %s --check-prefix=CALLERS
// NARROW: total cpu  function
// NARROW-NEXT: touch
// NARROW: total sys  function
// NARROW-NEXT: touch
// NARROW: total page-faults  function
// NARROW-NEXT: 2,0{{[0-9][0-9]}} {{.*}} touch
// CALLERS: total page-faults  called by
// CALLERS-NEXT: 1,0{{[0-9][0-9]}} {{.*}} {{main|second half}}
//
// RUN: %tally report --tree --format csv | FileCheck %s --check-prefix=CSV
// CSV: samples,cpu_self,cpu_total,cpu_self_complete,cpu_total_complete,sys_self
// RUN: %tally report --function touch | grep 'page-faults: total 2,0'
// RUN: not %tally report --sort cycles 2>&1 | grep 'the run did not measure it'
//
// RUN: %tally report --format json | %python %S/Inputs/entry_values.py
//
// Exact timing has no budget.
// RUN: env TALLY_METRICS=cpu TALLY_TIMING=exact %t
// RUN: %facts --timers-off --check 'all(row(f)["metrics"]["cpu"]["self_complete"] for f in ("tiny", "loop"))'
// RUN: %facts --timers-off --check '("Reading the metrics took" in str(report["notes"])) == \
// RUN:   (report["processes"][0]["metric_read_ns"] >= wall / 20)'
// RUN: env TALLY_METRICS=cpu TALLY_TIMING=off %t 2>&1 | grep 'TALLY_METRICS needs timers'

#include "Inputs/consume.h"

#include <stdlib.h>
#include <tally/tally.h>

KEPT void nap(void) { REPEAT(5) SLEEP_MS(4); }
KEPT void tiny(void) { WORK(); }
KEPT void holding(void) { WORK(); }

KEPT void loop(void) {
  REPEAT(30000) {
    TALLY_REGION("busy");
    tiny();
  }
}

KEPT void paused(void) {
  tally_pause();
  char *Pages = freshPages(1000);
  REPEAT(1000) Pages[Round * PageBytes] = 1;
  tally_resume();
}

KEPT void switched(void) {
  REPEAT(3) {
    tally_time_group("optional", Round != 1);
    TALLY_REGION("sometimes", "optional");
  }
}

void *volatile Block;

int main(void) {
  Block = malloc(64 << 20);
  holding();
  free(Block);
  burn(30);
  nap();
  touch(1000);
  {
    TALLY_REGION("second half");
    touch(1000);
  }
  loop();
  paused();
  switched();
}
