// Children that borrow the parent's memory, or start through libc, do its tree no harm.
//
// RUN: %run-cc %O %s && %facts --check 'not report["partial"]' | FileCheck %s
// CHECK-NOT: function borrowed
// CHECK: path main > after calls=30
// CHECK: path main > spawned calls=20
// CHECK-COUNT-21: process ended=exit

#define _GNU_SOURCE
#include "Inputs/children.h"

#include <spawn.h>

KEPT void after(void) { WORK(); }
KEPT void spawned(void) { WORK(); }

KEPT void borrowed(char **Command) {
  execv(Command[0], Command);
  _exit(0);
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    spawned();
    return 0;
  }
  char *Commands[][3] = {{Arguments[0], "child", NULL}, {"/no/such/program", NULL}};
  REPEAT(20) {
    pid_t Child = vfork();
    if (Child == 0)
      borrowed(Commands[Round % 2]);
    await(Child);
    after();
  }
  REPEAT(10) {
    pid_t Child = 0;
    posix_spawn(&Child, Arguments[0], NULL, NULL, Commands[0], environ);
    await(Child);
    after();
  }
}
