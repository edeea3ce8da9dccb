// A job that ends as its argument says: "finalize", "late", "exit", "abort" or "deadlock".

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int Data[2];

__attribute__((noinline)) void deadlock(int Rank) {
  MPI_Comm Reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -Rank, &Reversed);
  MPI_Comm Spare;
  MPI_Comm_dup(MPI_COMM_WORLD, &Spare);
  MPI_Request Requests[2];
  if (Rank == 0) {
    MPI_Recv(Data, 1, MPI_INT, 2, 7, Reversed, MPI_STATUS_IGNORE);
    // STUCK: rank 0: in MPI_Recv from rank 1 (tag 7), called by deadlock at endings.c:[[#@LINE-1]]
  } else if (Rank == 1) {
    MPI_Irecv(Data, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &Requests[0]);
    MPI_Issend(Data + 1, 1, MPI_INT, 3, 8, MPI_COMM_WORLD, &Requests[1]);
    MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
    // STUCK: rank 1: in MPI_Waitall for MPI_Irecv from any rank (any tag),
    // STUCK-SAME: MPI_Issend to rank 3 (tag 8), called by deadlock
  } else if (Rank == 2) {
    MPI_Bcast(Data, 1, MPI_INT, 3, Reversed);
    // STUCK: rank 2: in MPI_Bcast over 4 ranks with rank 0 as root
  } else {
    MPI_Iprobe(0, 9, MPI_COMM_WORLD, Data, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&Spare);
    // STUCK: rank 3: in MPI_Comm_disconnect, called by deadlock at endings.c:[[#@LINE-1]]
  }
}

static int sendFarewell(MPI_Comm Comm, int Key, void *Value, void *State) {
  return MPI_Send(Data, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
}

// Rank 0 gets a message from within rank 1's MPI_Finalize, and works on for long after it.
static void finishLate(int Rank) {
  if (Rank == 0) {
    MPI_Recv(Data, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sleep(12);
  } else {
    int Key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sendFarewell, &Key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, Key, NULL);
  }
}

int main(int Count, char **Arguments) {
  int Rank = 0;
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  if (strcmp(Arguments[1], "deadlock") == 0)
    deadlock(Rank);
  if (Rank == 0)
    MPI_Send(Data, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (Rank == 1) {
    MPI_Recv(Data, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(Arguments[1], "exit") == 0)
      exit(3);
    if (strcmp(Arguments[1], "abort") == 0)
      MPI_Abort(MPI_COMM_WORLD, 5);
  }
  if (strcmp(Arguments[1], "late") == 0)
    finishLate(Rank);
  MPI_Finalize();
}
