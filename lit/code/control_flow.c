// Variable arguments, computed goto, asm goto and allocas of any size work as before.
//
// RUN: %run-cc %O %verify %s && %facts | FileCheck %s
// CHECK-DAG: function sum calls=1
// CHECK-DAG: path main > interpret > step calls=3
// CHECK-DAG: path main > jump > step calls=1
// CHECK-DAG: path main > grow > step calls=1

#include "../Inputs/subject.h"

#include <stdarg.h>
#include <stdio.h>

KEPT void step(void) { WORK(); }

KEPT double sum(int Count, ...) {
  va_list Rest;
  va_start(Rest, Count);
  double Sum = 0;
  REPEAT(Count) { Sum += va_arg(Rest, double); }
  va_end(Rest);
  return Sum;
}

KEPT static void interpret(const volatile char *Code) {
  static const void *const Labels[] = {&&Stop, &&Step};
  goto *Labels[(int)*Code];
Step:
  step();
  goto *Labels[(int)*++Code];
Stop:;
}

KEPT int jump(void) {
  __asm__ goto(X86_OR_ARM("jmp %l0", "b %l0") : : : : Taken);
  return 0;
Taken:
  step();
  return 1;
}

KEPT int grow(unsigned Size) {
  _Alignas(64) volatile char Room[Size];
  Room[Size - 1] = 5;
  step();
  return Room[Size - 1];
}

int main(void) {
  interpret((const char[]){1, 1, 1, 0});
  printf("%a %d %d\n", sum(9, .1, .2, .3, .4, .5, .6, .7, .8, .9), jump(), grow(Sink + 1));
}
