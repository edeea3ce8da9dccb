// Runs of different sizes are compared by wall time, and by each function's slowest rank.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: sh %S/Inputs/job.sh a 4 "0 1 2 3" %t 4
// RUN: sh %S/Inputs/job.sh b 1 0 %t 1
// RUN: sh %S/Inputs/job.sh c 2 "0 1" %t 2
//
// RUN: %tally runs | FileCheck %s --check-prefix=RUNS
// RUNS: @1 {{.*}} UTC {{.*}}s 4 1 4 exit
// RUNS: @2 {{.*}} UTC {{.*}}s 1 1 1 exit
// RUNS: @3 {{.*}} UTC {{.*}}s 2 1 2 exit
// RUN: %facts --run 1 --check 'report["job"]["size"] == 4'
// RUN: %facts $TALLY_OUTPUT@-2 --check 'report["job"]["size"] == 1'
// RUN: not %tally report --run 4 2>&1 | grep "there is no run '4' in .*, which holds 3 runs"
//
// RUN: %tally scale | FileCheck %s
// CHECK:      ranks threads wall speedup efficiency
// CHECK-NEXT: 1 1 {{.*}} 1.00 100% {{.*}}@2
// CHECK-NEXT: 2 1 {{.*}} 1.{{[0-9]+ [0-9]+}}% {{.*}}@3
// CHECK-NEXT: 4 1 {{.*}}@1
// CHECK:      stops at
// CHECK-NEXT: 2 {{.*}} {{[12][0-9]}}% {{.*}} serial
// RUN: %tally scale --weak @2 @1 --format json | %python -c "import json, sys; \
// RUN:   scale = json.load(sys.stdin); assert scale['runs'][1]['efficiency'] > 1.3, scale; \
// RUN:   shared, = [row for row in scale['functions'] if row['symbol'] == 'shared']; \
// RUN:   assert shared['stops_at'] is None and shared['runs'][1]['slowest_ns'] >= 1.5e8, shared"
// RUN: %tally scale --format csv | grep -c ',serial,serial,' | grep -x 3
// RUN: not %tally scale @1 2>&1 | grep 'give two runs or more'
//
// RUN: %tally diff @2 @1 | FileCheck %s --check-prefix=DIFF --implicit-check-not=Changed:
// DIFF:      ranks 1 4
// DIFF-NEXT: wall time {{.*}} -{{.*}} (-{{[0-9]+}}%)
// DIFF:      slowest rank change mean rank change
// DIFF-NEXT: -{{.*}} -{{.*}} usleep

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <unistd.h>

KEPT void serial(void) {
  usleep(200000);
  WORK();
}

KEPT void shared(int Ranks) {
  usleep(600000 / Ranks);
  WORK();
}

int main(int Count, char **Arguments) {
  serial();
  shared(atoi(Arguments[1]));
}
