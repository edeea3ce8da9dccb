// A region that is open at a kill has its time so far, and a forked child has regions of its own.
//
// RUN: %tally-cc -O2 -fopenmp %s -o %t && not --crash %t
// RUN: %openmp-facts --check 'ms("stuck", "wall") >= 100 and ms("stuck", "least_work") >= 50' \
// RUN:   | FileCheck %s
// CHECK: region both endings.c:{{[0-9]+}} level=1 threads=2 calls=2
// CHECK: region stuck endings.c:{{[0-9]+}} level=1 threads=2 calls=1

#include "../Inputs/subject.h"

#include <omp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

KEPT void both(void) {
#pragma omp parallel num_threads(2)
  WORK();
}

KEPT void stuck(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp barrier
    usleep(omp_get_thread_num() == 0 ? 150000 : 60000000);
    raise(SIGTERM);
  }
}

int main(void) {
  both();
  if (fork() == 0) {
    both();
    return 0;
  }
  wait(0);
  stuck();
}
