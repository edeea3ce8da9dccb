// GCC's code on libomp has its regions, loops and waits, though it never ends a `single`.
//
// REQUIRES: gfortran
// RUN: gcc -g -O1 -fopenmp %s -o %t && env LD_PRELOAD=%libomp %tally run -- %t
// RUN: %openmp-facts --check '20 <= ms("main", "most_work", "single") < 250' \
// RUN:   --check 'ms("main", "work", "loop") >= 40' | FileCheck %s
// CHECK:      region main gcc.c:{{[0-9]+}} level=1 threads=2 calls=1
// CHECK-NEXT: loop {{[0-9]+}} calls=1
// CHECK-NEXT: single {{[0-9]+}} calls=1

#include <unistd.h>

int main(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp for schedule(dynamic)
    for (int I = 0; I < 4; ++I)
      usleep(10000);
#pragma omp single
    usleep(20000);
    usleep(150000);
  }
  usleep(150000);
}
