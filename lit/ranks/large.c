// A job with too many paths to keep gives the right sums and threads, on any number of cores.
//
// RUN: %tally-cc -O2 %s -o %t && sh %S/Inputs/job.sh a 22 "$(seq 0 21)" %t
// RUN: %tally report --format json > %t.json
// RUN: taskset -c $(%python -c 'import os; print(min(os.sched_getaffinity(0)))') \
// RUN:   %tally report --format json | cmp - %t.json
// RUN: %python -c 'import json, sys; report = json.load(sys.stdin); \
// RUN:   calls = lambda rows: {row["symbol"]: row["calls"] for row in rows}; \
// RUN:   assert calls(report["functions"])["leaf"] == 22 * 4096; \
// RUN:   assert sum(s["calls"] for s in report["sites"] if s["callee"] == "leaf") == 22 * 4096; \
// RUN:   assert [calls(t["functions"])["leaf"] for t in report["threads"]] == [4096] * 22; \
// RUN:   assert [calls(t["functions"]).get("late") for t in report["threads"]][19:] == \
// RUN:     [None, 1, 1]; \
// RUN:   assert sum(f["self_ns"] for f in report["functions"]) == \
// RUN:     sum(t["wall_ns"] for t in report["threads"])' < %t.json
// RUN: %tally report --ranks | FileCheck %s
// CHECK: ... and 6 more ranks
// CHECK: (rank 21) ended without a word
// CHECK-NEXT: last seen in main > late > raise

#include "../Inputs/many_paths.h"

#include <signal.h>
#include <stdlib.h>

KEPT void leaf(void) { WORK(); }

KEPT void late(long Rank) {
  if (Rank == 21)
    raise(SIGKILL);
  WORK();
}

int main(void) {
  level12();
  const char *Named = getenv("PMI_RANK");
  long Rank = Named ? strtol(Named, NULL, 10) : 0;
  if (Rank >= 20)
    late(Rank);
}
