// Two ranks whose messages and collectives are not completed in the order in which they were begun.
// Rank 1 is 200 ms late for the one that rank 0 awaits first.

#include <mpi.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define WORLD MPI_COMM_WORLD

static int Rank, Word, Room[2];
static volatile int Sink;

KEPT void refine(void) { Sink = usleep(Rank * 200000); }

static inline __attribute__((always_inline)) void pass(int Tag, MPI_Comm Comm) {
  Sink = Rank == 1 ? MPI_Send(&Word, 1, MPI_INT, 0, Tag, Comm)
                   : MPI_Recv(Room, 1, MPI_INT, 1, Tag, Comm, MPI_STATUS_IGNORE);
}

// CHECK-DAG: waits byTag MPI_Recv for 1 in {{.*}} estimated=0
KEPT void byTag(void) {
  for (int Tag = 1; Tag <= 24 && Rank == 1; ++Tag)
    pass(Tag, WORLD);
  refine();
  pass(0, WORLD);
  for (int Tag = 1; Tag <= 24 && Rank == 0; ++Tag)
    pass(Tag, WORLD);
}

// The two have the same members, and the ranks first use them in different orders.
// CHECK-DAG: waits byCommunicator MPI_Recv for 1 in {{.*}} estimated=0
KEPT void byCommunicator(MPI_Comm First, MPI_Comm Second) {
  pass(0, Rank == 1 ? First : Second);
  refine();
  pass(0, Rank == 1 ? Second : First);
}

// CHECK-DAG: waits byRequest MPI_Wait for 1 in {{.*}} estimated=0
KEPT void byRequest(void) {
  MPI_Request Requests[2];
  if (Rank == 1) {
    pass(30, WORLD);
    refine();
    pass(30, WORLD);
    return;
  }
  MPI_Irecv(Room, 1, MPI_INT, 1, 30, WORLD, &Requests[0]);
  MPI_Irecv(Room + 1, 1, MPI_INT, 1, 30, WORLD, &Requests[1]);
  MPI_Wait(&Requests[1], MPI_STATUS_IGNORE);
  Sink = MPI_Wait(&Requests[0], MPI_STATUS_IGNORE);
}

// CHECK-DAG: waits byCollective MPI_Wait for 1 in {{.*}} estimated=0
KEPT void byCollective(MPI_Comm First, MPI_Comm Second) {
  MPI_Request Requests[2];
  MPI_Ibarrier(Rank == 1 ? First : Second, &Requests[0]);
  refine();
  MPI_Ibarrier(Rank == 1 ? Second : First, &Requests[1]);
  MPI_Wait(&Requests[0], MPI_STATUS_IGNORE);
  Sink = MPI_Wait(&Requests[1], MPI_STATUS_IGNORE);
}

// CHECK-DAG: waits byMatch MPI_Mprobe for 1 in {{.*}} estimated=0
KEPT void byMatch(void) {
  MPI_Message Messages[2];
  for (int I = 0; I < 2; ++I) {
    if (I == 1)
      refine();
    if (Rank == 1)
      pass(31, WORLD);
    else
      MPI_Mprobe(1, 31, WORLD, &Messages[I], MPI_STATUS_IGNORE);
  }
  for (int I = 0; I < 2 && Rank == 0; ++I)
    Sink = MPI_Mrecv(Room, 1, MPI_INT, &Messages[1 - I], MPI_STATUS_IGNORE);
}

// CHECK-DAG: waits afterCancel MPI_Recv for 1 in {{.*}} estimated=0
KEPT void afterCancel(void) {
  MPI_Request Request;
  if (Rank == 0) {
    MPI_Irecv(Room, 1, MPI_INT, 1, 32, WORLD, &Request);
    MPI_Cancel(&Request);
    MPI_Wait(&Request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(WORLD);
  refine();
  pass(32, WORLD);
}

// Far more tags than a rank has room for.
// MANY: waits amongMany MPI_Recv for 1
KEPT void amongMany(void) {
  refine();
  pass(50000, WORLD);
}
KEPT void many(void) {
  for (int Tag = 0; Tag < 50000; ++Tag)
    pass(Tag, WORLD);
  MPI_Barrier(WORLD);
  amongMany();
}

int main(int Count, char **Arguments) {
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(WORLD, &Rank);
  MPI_Comm Copies[2];
  MPI_Request Requests[2];
  if (Count > 1) {
    many();
  } else {
    MPI_Comm_dup(WORLD, &Copies[0]);
    MPI_Comm_dup(WORLD, &Copies[1]);
    byTag();
    byCommunicator(Copies[0], Copies[1]);
    byRequest();
    MPI_Comm_idup(WORLD, &Copies[0], &Requests[0]);
    MPI_Comm_idup(WORLD, &Copies[1], &Requests[1]);
    MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
    byCollective(Copies[0], Copies[1]);
    byMatch();
    afterCancel();
  }
  MPI_Finalize();
}
