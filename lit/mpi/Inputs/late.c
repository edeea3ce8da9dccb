// Jobs whose sleeps fix who waits for whom. The first argument names one.

#include <mpi.h>
#include <string.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define WORLD MPI_COMM_WORLD

static int Rank, Size, Word, Room[4];
static volatile int Sink;

KEPT void refine(int Ms) { Sink = usleep(Ms * 1000); }

// Rank 1 is 200 ms late for each of these.
KEPT void inRecv(void) {
  refine(Rank * 200);
  Sink = Rank == 1
             ? MPI_Send(&Word, 1, MPI_INT, 0, 5, WORLD)
             : MPI_Recv(Room, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}
KEPT void inSsend(void) {
  refine(Rank * 200);
  Sink = Rank == 0 ? MPI_Ssend(&Word, 1, MPI_INT, 1, 6, WORLD)
                   : MPI_Recv(Room, 1, MPI_INT, 0, 6, WORLD, MPI_STATUS_IGNORE);
}
KEPT void inWaitall(void) {
  MPI_Request Requests[2];
  refine(Rank * 200);
  MPI_Irecv(Room, 1, MPI_INT, 1 - Rank, 7, WORLD, &Requests[0]);
  MPI_Isend(&Word, 1, MPI_INT, 1 - Rank, 7, WORLD, &Requests[1]);
  Sink = MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
}
KEPT void inBcast(MPI_Comm Reversed) {
  refine(Rank * 200);
  Sink = MPI_Bcast(&Word, 1, MPI_INT, 0, Reversed);
}

// A reduction that is slow in itself has no waiting.
static void addSlowly(void *From, void *To, int *Count, MPI_Datatype *Type) { usleep(300000); }
KEPT void inTransfer(void) {
  MPI_Op Slow;
  MPI_Op_create(addSlowly, 1, &Slow);
  Sink = MPI_Allreduce(&Word, Room, 1, MPI_INT, Slow, WORLD);
}

KEPT void takeTurns(void) {
  for (int Step = 0; Step < 2 * Size; ++Step) {
    refine(Step % Size == Rank ? 80 : 0);
    MPI_Allreduce(&Word, Room, 1, MPI_INT, MPI_SUM, WORLD);
  }
}

// Far more calls than the log holds, of which one is late.
KEPT void once(void) {
  for (int Step = 0; Step < 5000; ++Step) {
    if (Step == 1234)
      refine(Rank * 500);
    MPI_Allreduce(&Word, Room, 1, MPI_INT, MPI_SUM, WORLD);
  }
}

int main(int Count, char **Arguments) {
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(WORLD, &Rank);
  MPI_Comm_size(WORLD, &Size);
  MPI_Comm Reversed;
  MPI_Comm_split(WORLD, 0, -Rank, &Reversed);
  if (strcmp(Arguments[1], "turns") == 0) {
    takeTurns();
  } else if (strcmp(Arguments[1], "once") == 0) {
    once();
  } else {
    inRecv();
    inSsend();
    inWaitall();
    inBcast(Reversed);
    inTransfer();
  }
  MPI_Finalize();
}
