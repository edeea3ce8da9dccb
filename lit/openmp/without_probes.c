// A region in code without probes gets its place from the binary's line tables.
//
// RUN: %clang -g -O1 -fopenmp %s -o %t && %tally run -- %t
// RUN: %openmp-facts --check 'ms("main", "least_work") >= 3' \
// RUN:   --check 'report["openmp"][0]["worksharing"][0]["efficiency"] < 0.9' | FileCheck %s
//
// A binary that has changed is not misread.
// RUN: %clang -g -O0 -fopenmp %s -o %t && %openmp-facts | grep 'region .*+0x[0-9a-f]* :0 '

#include <unistd.h>

int main(void) {
  for (volatile int I = 0; I < 3; ++I) {
// CHECK: region main without_probes.c:[[#@LINE+1]] level=1 threads=2 calls=3
#pragma omp parallel num_threads(2)
    {
// CHECK-NEXT: loop [[#@LINE+1]] calls=3
#pragma omp for nowait
      for (int J = 0; J < 2; ++J)
        usleep(1000 + (J * 100000));
    }
  }
}
