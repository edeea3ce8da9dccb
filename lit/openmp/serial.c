// Serial time is that of the threads which start regions, and is not swollen by regions that OpenMP
// no longer tells of.
//
// RUN: %tally-cc -O2 -fopenmp -pthread %s -o %t && %t
// RUN: %openmp-facts --check 'report["openmp_serial"]["wall_ns"] >= 3e8' \
// RUN:   --check '[f["symbol"] for f in report["openmp_serial"]["functions"][:2]] == ["serial", "setUp"]'
//
// RUN: %t pause && %openmp-facts --check 'report["openmp_serial"]["wall_ns"] < 3e8' \
// RUN:   --check 'any("hard pause" in note for note in report["notes"])' | grep 'calls=1 '

#include "../Inputs/subject.h"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

KEPT void parallel(int Ms) {
#pragma omp parallel num_threads(2)
  usleep(Ms * 1000);
  WORK();
}

KEPT void setUp(void) {
  usleep(50000);
  WORK();
}

KEPT void serial(void) {
  usleep(150000);
  WORK();
}

static void *run(void *Unused) {
  parallel(300);
  serial();
  return 0;
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    parallel(1);
    omp_pause_resource_all(omp_pause_hard);
    parallel(400);
    return 0;
  }
  pthread_t Threads[2];
  setUp();
  for (int I = 0; I < 2; ++I)
    pthread_create(&Threads[I], 0, run, 0);
  for (int I = 0; I < 2; ++I)
    pthread_join(Threads[I], 0);
}
