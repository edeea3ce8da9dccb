// The page of a job that hung names the ranks that are deadlocked, and shows where every rank was.
// The threads of the MPI library, which only ever wait, do not crowd out the program.
//
// REQUIRES: browser, openmpi
// RUN: %openmpi-cc -O1 -g %s -o %t
// RUN: bash %S/Inputs/kill_when_deadlocked.sh %tally %openmpi-run -n 5 %t
// RUN: %browse/deadlock.py %tally

#include "../Inputs/subject.h"

#include <mpi.h>
#include <unistd.h>

static int Data;

KEPT void exchange(int Peer) {
  MPI_Recv(&Data, 1, MPI_INT, Peer, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Send(&Data, 1, MPI_INT, Peer, 7, MPI_COMM_WORLD);
}

KEPT void push(void) {
  MPI_Ssend(&Data, 1, MPI_INT, 0, 11, MPI_COMM_WORLD);
  WORK();
}

KEPT void dawdle(void) {
  for (;;)
    pause();
}

int main(void) {
  int Rank = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  if (Rank < 2)
    exchange(1 - Rank);
  if (Rank == 2)
    push();
  if (Rank == 3)
    dawdle();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
