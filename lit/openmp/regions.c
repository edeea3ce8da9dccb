// Each parallel region has the work and the waiting that its sleeps fix.
//
// RUN: %tally-cc %O -fopenmp %s -o %t && %t
// RUN: %openmp-facts --check 'ms("even", "least_work") >= 20' \
// RUN:   --check 'ms("skewed", "most_work") >= 300 > ms("skewed", "least_work")' \
// RUN:   --check 'ms("skewed", "wait") > 450 > ms("even", "wait")' \
// RUN:   --check 'ms("loops", "barrier", "loop") > 50' \
// RUN:   --check 'ms("locks", "lock") > 50 and ms("locks", "critical") > 50' \
// RUN:   --check 'ms("tasks", "work") >= 8 * 20 and ms("nested", "wall") >= 10' \
// RUN:   --check 'report["openmp_serial"]["wall_ns"] >= 2e8' \
// RUN:   --check 'report["openmp_serial"]["functions"][0]["symbol"] == "serial"' | FileCheck %s
//
// Workers' calls stand under the path that started the region, and idle workers have a row.
// RUN: %facts --check 'calls("main > skewed > __kmpc_fork_call > skewed.omp_outlined") == 8' \
// RUN:   --check 'total("skewed") >= 3e8 + 3 * 2e6' \
// RUN:   --check 'self("[OpenMP idle]") > 4e8 > self("[unprobed]")' \
// RUN:   --check 'row("skewed.omp_outlined")["name"].startswith("skewed [parallel region:")'
//
// RUN: %tally report --openmp | FileCheck --check-prefix=TEXT %s
// TEXT: OpenMP efficiency {{[0-9]+}}% on 4 threads
// TEXT: regions.c:{{[0-9]+}} skewed
// TEXT: {{s|%}} serial{{$}}
// TEXT: serial function
// TEXT-NEXT: serial regions.c
// RUN: %tally report --openmp --format csv | grep '^region,skewed,.*regions.c,[0-9]*,1,4,2,'

#include "../Inputs/subject.h"

#include <omp.h>
#include <unistd.h>

// CHECK: region even regions.c:[[#@LINE+2]] level=1 threads=4 calls=2
KEPT void even(void) {
#pragma omp parallel num_threads(4)
  usleep(10000);
  WORK();
}

// CHECK-NEXT: region skewed regions.c:[[#@LINE+2]] level=1 threads=4 calls=2
KEPT void skewed(void) {
#pragma omp parallel num_threads(4)
  usleep(omp_get_thread_num() == 3 ? 150000 : 1000);
  WORK();
}

// CHECK-NEXT: region loops regions.c:[[#@LINE+4]] level=1 threads=2 calls=1
// CHECK-NEXT: loop [[#@LINE+5]] calls=1
// CHECK-NEXT: single [[#@LINE+7]] calls=1
KEPT void loops(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp for schedule(static)
    for (int I = 0; I < 2; ++I)
      usleep(I * 120000);
#pragma omp single
    WORK();
  }
}

// CHECK-NEXT: region locks regions.c:[[#@LINE+4]] level=1 threads=2 calls=1
KEPT void locks(void) {
  omp_lock_t Lock;
  omp_init_lock(&Lock);
#pragma omp parallel num_threads(2)
  {
#pragma omp barrier
    omp_set_lock(&Lock);
    usleep(100000);
    omp_unset_lock(&Lock);
#pragma omp barrier
#pragma omp critical
    usleep(100000);
  }
}

// The workers run the tasks while they are at the region's last barrier.
// CHECK-NEXT: region tasks regions.c:[[#@LINE+2]] level=1 threads=4 calls=1 tasks=8
KEPT void tasks(void) {
#pragma omp parallel num_threads(4)
#pragma omp master
  for (int I = 0; I < 8; ++I) {
#pragma omp task
    usleep(20000);
  }
}

// CHECK-NEXT: region nested regions.c:[[#@LINE+4]] level=1 threads=2 calls=1
// CHECK-NEXT: region nested regions.c:[[#@LINE+4]] level=2 threads=3 calls=2
KEPT void nested(void) {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
  usleep(10000);
}

// CHECK-NEXT: region {{alone}} regions.c:[[#@LINE+2]] level=1 threads=1 calls=1
KEPT void alone(int IsParallel) {
#pragma omp parallel if (IsParallel)
  WORK();
}

KEPT void serial(void) {
  usleep(100000);
  WORK();
}

int main(int Count, char **Arguments) {
  REPEAT(2) {
    even();
    skewed();
    serial();
  }
  loops();
  locks();
  tasks();
  nested();
  alone(Count > 1);
}
