// A region that is added takes another's number, and `tally diff` still matches the others.
//
// RUN: %tally-cc -O2 -fopenmp %s -o %t && %t
// RUN: %tally-cc -O2 -fopenmp -DNEW %s -o %t && %t
// RUN: %tally diff --format csv --filter parallel --sort name | cut -d, -f1,3,6,7 | FileCheck %s
// CHECK-DAG: added,main [parallel region:[[#@LINE+8]]],0,2
// CHECK-DAG: ,main [parallel region:[[#@LINE+10]]],3,3
// CHECK-DAG: ,main [parallel region:[[#@LINE+11]]],4,4

#include <unistd.h>

int main(void) {
#ifdef NEW
#pragma omp parallel num_threads(2)
  usleep(1);
#endif
#pragma omp parallel num_threads(3)
  usleep(2);
#pragma omp parallel num_threads(4)
  usleep(3);
}
