// `tally scale` names the functions that make ranks wait, and not the calls in which they wait.
//
// REQUIRES: openmpi
// RUN: %openmpi-cc -O2 %s -o %t && %openmpi-run -n 1 %t && %openmpi-run -n 2 %t
// RUN: %python %S/../ranks/Inputs/lost.py %tally 'lost("inTurns") > 100 and lost("setUp") > 100' \
// RUN:   'lost("shared") < 100 and lost("MPI_Barrier") < 100 and lost("MPI_Allreduce") < 100'

#include <mpi.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

static int Rank, Size;
static volatile int Sink;

// Each of these takes 400 ms on one rank. On two, only `shared` takes less.
KEPT void setUp(void) { Sink = usleep(Rank == 0 ? 400000 : 0); }
KEPT void shared(void) { Sink = usleep(400000 / Size); }
KEPT void inTurns(int Step) { Sink = usleep(Step % Size == Rank ? 50000 : 0); }

int main(void) {
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Size);
  setUp();
  shared();
  MPI_Barrier(MPI_COMM_WORLD);
  for (int Step = 0, Sum = 0; Step < 8; ++Step) {
    inTurns(Step);
    MPI_Allreduce(&Step, &Sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
