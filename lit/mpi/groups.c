// The calls that make and use communicators, windows and files are collectives, and wait like any.
//
// REQUIRES: openmpi, mpich
// RUN: export OMPI_MCA_fcoll=vulcan
// RUN: %openmpi-cc -O2 %s -o %t && %openmpi-run -n 2 %t %t.openmpi
// RUN: %python %S/Inputs/waits.py %tally | FileCheck %s
// RUN: %mpi-facts | grep 'site MPI_Win_fence main:[0-9]* size=2 calls=2'
// RUN: %mpich-cc -O2 %s -o %t && %mpich-run -n 2 %t %t.mpich
// RUN: %python %S/Inputs/waits.py %tally | FileCheck %s

#include <mpi.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int Rank;
static volatile int Sink;

__attribute__((noinline)) void refine(void) { Sink = usleep(Rank * 200000); }

int main(int Count, char **Arguments) {
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(WORLD, &Rank);

  MPI_Comm Alone, Both, Between;
  MPI_Group All;
  MPI_Comm_group(WORLD, &All);
  // CHECK-DAG: waits main MPI_Comm_split for 1 in refine estimated=0
  refine();
  MPI_Comm_split(WORLD, Rank, 0, &Alone);
  // CHECK-DAG: waits main MPI_Comm_create_group for 1 in refine estimated=0
  refine();
  MPI_Comm_create_group(WORLD, All, 0, &Both);
  MPI_Intercomm_create(Alone, 0, WORLD, 1 - Rank, 0, &Between);
  // CHECK-DAG: waits main MPI_Barrier for 1 in refine estimated=0
  refine();
  MPI_Barrier(Between);

  int *Exposed = 0;
  MPI_Win Window;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, Both, &Exposed, &Window);
  MPI_Win_fence(0, Window);
  MPI_Put(&Rank, 1, MPI_INT, 1 - Rank, 0, 1, MPI_INT, Window);
  // CHECK-DAG: waits main MPI_Win_fence for 1 in refine estimated=0
  refine();
  MPI_Win_fence(0, Window);
  MPI_Win_free(&Window);

  MPI_File File;
  // CHECK-DAG: waits main MPI_File_open for 1 in refine estimated=0
  refine();
  MPI_File_open(Both, Arguments[1], MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &File);
  MPI_File_set_view(File, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  // CHECK-DAG: waits main MPI_File_write_at_all for 1 in refine estimated=0
  refine();
  MPI_File_write_at_all(File, Rank, &Rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&File);
  MPI_Finalize();
}
