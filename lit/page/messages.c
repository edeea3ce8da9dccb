// The page of an MPI job has its message matrix, which the pointer and the keys can read.
//
// REQUIRES: browser, mpich
// RUN: %mpich-cc -O1 %s -o %t && env TALLY_PRINT=none %mpich-run -n 3 %t
// RUN: %browse/messages.py %tally

#include <mpi.h>
#include <stddef.h>

static char Out[3 << 10];
static char In[3 << 10];

int main(void) {
  int Rank = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  // Each rank sends the next one five messages, of one KiB more than its own number.
  for (int Round = 0; Round < 5; ++Round)
    MPI_Sendrecv(Out, (Rank + 1) << 10, MPI_CHAR, (Rank + 1) % 3, 0, In, sizeof In, MPI_CHAR,
                 (Rank + 2) % 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
