// A reset starts every reader's figures again, loses no call of the threads that run meanwhile, and
// survives a kill. Snapshots stop at their limit.
//
// RUN: %tally-cc -O2 %s -o %t -pthread && not --crash %t 2> %t.err
// RUN: FileCheck %s < %t.err
// CHECK: warning: cannot take the snapshot 'many': a process may have 1,000 snapshots
// CHECK-NOT: {{warning|before}}
// CHECK: {{ 7 .*}} step
// CHECK-NOT: before
// CHECK: {{^ *}}2 1 3 2 1 size in main
//
// RUN: %facts --check 'calls("step") == 7' --check 'total("main") > 0' \
// RUN:   --check 'report["processes"][0]["interval"]["after_reset"]' | not grep before
// RUN: %facts --to first --check 'calls("step") == 5' --check 'calls("before") == 1'
// RUN: %facts --to second --check 'calls("step") == 6' | not grep before
// RUN: %facts --from second --check 'calls("spin") == 3 * 2000000'
// RUN: %tally snapshot --list | count 1001
//
// The parts of the run add up, wherever in the threads' work the snapshot between them fell.
// RUN: %tally report --from second --to 'busy#3' --format csv > %t.csv
// RUN: %tally report --from 'busy#3' --format csv >> %t.csv
// RUN: awk -F, '$1 == "spin" { Sum += $8 } END { exit Sum != 6000000 }' %t.csv

#include "../Inputs/subject.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <tally/tally.h>

KEPT void before(void) { WORK(); }
KEPT void step(void) { WORK(); }
KEPT void spin(void) { WORK(); }

static void *work(void *Unused) {
  REPEAT(2000000) {
    spin();
    if (Round % 100000 == 0)
      tally_reset();
    if (Round % 500000 == 250000)
      tally_snapshot("busy");
  }
  return 0;
}

int main(void) {
  before();
  REPEAT(5) step();
  tally_snapshot("first");
  tally_reset();
  REPEAT(6) step();
  tally_snapshot("second");
  pthread_t Threads[3];
  REPEAT(3) pthread_create(&Threads[Round], 0, work, 0);
  REPEAT(3) pthread_join(Threads[Round], 0);
  tally_snapshot(0);
  REPEAT(1100) tally_snapshot("many");
  TALLY_VALUE("size", 100);
  tally_reset();
  REPEAT(7) step();
  REPEAT(2) TALLY_VALUE("size", 1 + (2 * Round));
  struct tally_figures Figures;
  assert(tally_read("step", &Figures) && Figures.calls == 7);
  tally_print();
  raise(SIGKILL);
}
