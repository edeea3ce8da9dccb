// Assembly that does not declare all that its call or system call changes still works, where it did
// without probes.
//
// REQUIRES: x86_64
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %tally-cc --tally-light %O %s -o %t.light && rm -r "$TALLY_OUTPUT" && %t.light
// RUN: %facts | FileCheck %s
// CHECK-DAG: function leaf calls=1000
// CHECK-DAG: function caller calls=1000
// CHECK-DAG: function jumper calls=1000
// CHECK-DAG: function note calls=4000

#include "../Inputs/subject.h"

#include <sys/syscall.h>

__asm__(".text\nscramble: mov $-1, %r11\nmov %r11, %r10\nmov %r11, %r9\nmov %r11, %r8\nret");

KEPT void note(long Value) { Sink = Value; }

KEPT long leaf(void) {
  long Pid;
  __asm__ volatile("syscall" : "=a"(Pid) : "0"((long)SYS_getpid));
  __asm__ volatile("sub $128, %%rsp\ncall scramble\nadd $128, %%rsp" : : : "cc");
  return Pid;
}

KEPT void caller(void) {
  long Pid;
  __asm__ volatile("syscall" : "=a"(Pid) : "0"((long)SYS_getpid));
  note(Pid), note(leaf());
}

KEPT void jumper(void) {
  __asm__ goto("mov %0, %%eax\nsyscall\ntest %%eax, %%eax\njs %l1"
               :
               : "i"(SYS_getpid)
               : "rax", "cc"
               : Failed);
  note(1), note(2), WORK();
Failed:;
}

int main(void) {
  REPEAT(1000) { caller(), jumper(); }
}
