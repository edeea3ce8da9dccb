// OpenMP's loops and tasks are counted on the threads that run them.
//
// REQUIRES: openmp
// RUN: export KMP_BLOCKTIME=0 && %run-cc %O -fopenmp %s && %facts | FileCheck %s
// CHECK: function inLoop calls=40000
// CHECK: function inTask calls=100
// CHECK: process ended=exit
// CHECK-COUNT-4: thread {{.*}} inLoop calls=10000
// CHECK: threads count=4

#include "../Inputs/subject.h"

#include <stdio.h>

KEPT long inLoop(long Value) { return WORK(), Value; }
KEPT void inTask(void) { WORK(); }

int main(void) {
  long Sum = 0;
#pragma omp parallel for num_threads(4) schedule(static) reduction(+ : Sum)
  for (long I = 0; I < 40000; ++I)
    Sum += inLoop(I);
#pragma omp parallel num_threads(4)
#pragma omp single
  REPEAT(100) {
#pragma omp task
    inTask();
  }
  printf("%ld\n", Sum);
}
