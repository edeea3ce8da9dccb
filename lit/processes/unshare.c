// The watcher steps aside for a call that needs the process to have one thread, and comes back.
//
// REQUIRES: namespaces
// RUN: %run-cc %O %s && grep 'status 0' %t.expected
// RUN: %facts --check 'not report["notes"]' --check 'row("after")["samples"] > 0' | FileCheck %s
// CHECK: function unshare calls=1
// CHECK: threads count=1

#define _GNU_SOURCE
#include "../Inputs/subject.h"

#include <sched.h>

KEPT void after(void) { REPEAT(50000000) WORK(); }

int main(void) {
  int Result = unshare(CLONE_NEWUSER);
  after();
  return Result;
}
