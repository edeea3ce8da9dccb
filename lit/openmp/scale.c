// `tally scale` names the region that stops scaling, and not the barrier at which it waits.
//
// DEFINE: %{check} = %python %S/../ranks/Inputs/lost.py %tally \
// DEFINE:   'lost("inTurns [parallel region:") > 200' \
// DEFINE:   'lost("even") < 200 and not any("OpenMP" in name or "kmp" in name for name in names)'
// RUN: %tally-cc -O2 -fopenmp %s -o %t && env OMP_NUM_THREADS=1 %t && env OMP_NUM_THREADS=4 %t
// RUN: %{check}
// RUN: rm -r $TALLY_OUTPUT && %clang -g -O2 -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=1 %tally run -- %t && env OMP_NUM_THREADS=4 %tally run -- %t
// RUN: %{check}
//
// GCC's runtime tells of no regions, and its waits go to the code that made them.
// RUN: %if gfortran %{ rm -r $TALLY_OUTPUT && gcc -g -O1 -fopenmp %s -o %t && \
// RUN:   env OMP_NUM_THREADS=1 %tally run -- %t && env OMP_NUM_THREADS=4 %tally run -- %t && \
// RUN:   %python %S/../ranks/Inputs/lost.py %tally 'lost("inTurns") > 100 > lost("libgomp")' %}

#include "../Inputs/subject.h"

#include <omp.h>
#include <unistd.h>

KEPT void even(void) {
#pragma omp parallel
  usleep(200000 / omp_get_num_threads());
  WORK();
}

// Each thread does its share of the 400 ms, but one after another.
KEPT void inTurns(void) {
#pragma omp parallel
  for (int Step = 0; Step < 4; ++Step) {
    usleep(Step % omp_get_num_threads() == omp_get_thread_num() ? 100000 : 0);
#pragma omp barrier
  }
  WORK();
}

int main(void) {
  even();
  inTurns();
}
