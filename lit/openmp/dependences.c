// A wait for another iteration, or for the tasks that a `taskwait` depends on, is no work.
//
// DEFINE: %{check} = %openmp-facts \
// DEFINE:   --check 'ms("chain", "critical") > 100 and ms("chain", "critical", "loop") > 100' \
// DEFINE:   --check 'ms("chain", "least_work") < 150 < ms("chain", "most_work")' \
// DEFINE:   --check 'ms("awaitTask", "taskwait") > 100 and ms("awaitTask", "most_work") >= 200'
// RUN: %tally-cc -O2 -fopenmp %s -o %t && %t && %{check}
// RUN: %clang -g -O2 -fopenmp %s -o %t && %tally run -- %t && %{check}

#include "../Inputs/subject.h"

#include <unistd.h>

KEPT void chain(void) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
  for (int I = 0; I < 2; ++I) {
#pragma omp ordered depend(sink : I - 1)
    usleep(I == 0 ? 250000 : 0);
#pragma omp ordered depend(source)
  }
  WORK();
}

KEPT void awaitTask(void) {
  static _Atomic int HasBegun;
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp task depend(out : HasBegun)
    {
      HasBegun = 1;
      usleep(200000);
    }
    // The other thread must take the task, or this one would run it as it waits.
    while (!HasBegun)
      usleep(1000);
#pragma omp taskwait depend(in : HasBegun)
  }
  WORK();
}

int main(void) {
  chain();
  awaitTask();
}
