// A probe that runs before any constructor, libc's included, still obeys the variables.
//
// RUN: mkdir %t.d && cd %t.d
// RUN: %run-cc %O %s && %facts | FileCheck %s
// RUN: %run-cc %O -static %s && %facts | FileCheck %s
// CHECK: function earliest calls=1
// CHECK: function main calls=1

#include "../Inputs/subject.h"

KEPT void earliest(void) { WORK(); }
__attribute__((used, section(".preinit_array"))) static void (*Entry)(void) = earliest;

int main(void) { WORK(); }
