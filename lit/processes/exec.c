// exec keeps the pid but overwrites nothing, and one that fails ends nothing.
//
// RUN: %run-cc %O %s
// RUN: %facts --check '[one["ended"] for one in report["processes"]] == ["exit", "exec", "exit"]' \
// RUN:   --check 'report["processes"][1]["pid"] == report["processes"][2]["pid"]' \
// RUN:   --check 'report["threads"][1]["last_seen"] == ["main", "replace", "execl"]' \
// RUN:   --check 'total("replace") >= 20e6' | FileCheck %s
// CHECK: function after calls=1
// CHECK: function execl calls=2
// CHECK: function main calls=2

#include "Inputs/children.h"

KEPT void after(void) { WORK(); }

KEPT void replace(const char *Program) {
  SLEEP_MS(10);
  execl(Program, Program, "again", NULL);
  WORK();
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    after();
    return 0;
  }
  replace("/no/such/program");
  pid_t Child = fork();
  if (Child == 0)
    replace(Arguments[0]);
  await(Child);
}
