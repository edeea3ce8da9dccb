// The page shows an imbalanced parallel region, and that of `tally scale` the serial function.
//
// REQUIRES: browser, openmp
// RUN: %tally-cc -O1 -g -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=1 %t && env OMP_NUM_THREADS=2 %t
// RUN: %browse/parallel.py %tally

#include "../Inputs/subject.h"

KEPT void prepare(void) { SLEEP_MS(100); }

int main(void) {
  prepare();
#pragma omp parallel for schedule(static)
  for (int Part = 0; Part < 2; ++Part)
    SLEEP_MS(Part == 0 ? 10 : 300);
}
