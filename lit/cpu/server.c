// The first screen tells who uses the processor from who waits, and gives idle threads one line.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && %t
// RUN: %facts --check 'cpu("heavy") >= 120e6 and cpu("heavy") > 1.5 * cpu("light") > 0' \
// RUN:   --check 'blocked("usleep") >= 40e6 > 4 * cpu("usleep") and self("usleep") >= 40e6' \
// RUN:   --check 'cpu("pause") < 5e6 and blocked("pause") >= 600e6' \
// RUN:   --check 'total_cpu("main") >= 230e6 and total_cpu("main > heavy") >= 120e6' \
// RUN:   --check '[one["idle"] for one in report["threads"]] == [False, True, True, True]' \
// RUN:   --check '235e6 <= report["processes"][0]["cpu_ns"] <= 400e6'
// RUN: %tally report | FileCheck %s
// RUN: %tally report --sort cpu --top 1 --format csv | grep ^heavy,
// RUN: %tally report --sort self --top 1 | grep ' pause '
// RUN: %tally report --tree --sort cpu --top 2 | grep -e '-heavy$'
//
// CHECK:      {{[0-9.]+}} ms on a CPU, {{.*}} waiting for a core, {{.*}} blocked
// CHECK:      cpu% cpu {{.*}} function
// CHECK-NEXT: heavy
// CHECK-NEXT: light
// CHECK:      busy threads wait in called from
// CHECK-NEXT: usleep [native] main
// CHECK-NOT:  pause
// CHECK:      3 idle threads: {{.*}} blocked in pause
//
// RUN: %tally report --thread 'POOL*' | FileCheck %s --check-prefix=POOL --implicit-check-not=heavy
// POOL: 3 threads
// POOL: pause [native] idle
// RUN: tid=$(%tally report --threads | sed -n 's/^thread 1 .*(tid \([0-9]*\)).*/\1/p')
// RUN: %facts --thread $tid --check 'calls("pause") == 1 == len(report["threads"])'
// RUN: not %tally report --thread nobody 2>&1 | grep "no thread has the name or id 'nobody'"

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <pthread.h>
#include <unistd.h>

__attribute__((noinline)) void heavy(void) { BURN(180); }
__attribute__((noinline)) void light(void) { BURN(60); }

void *idle(void *Unused) {
  pthread_setname_np(pthread_self(), "pool");
  pause();
  return Unused;
}

int main(void) {
  pthread_t Thread;
  for (int I = 0; I < 3; ++I)
    pthread_create(&Thread, 0, idle, 0);
  usleep(60000);
  heavy();
  light();
}
