// The time of MPI calls on one rank, which sends to itself so that nothing is waited for.
// Prints the nanoseconds for each call of each kind, the best of several rounds.

#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { Times = 20000, Rounds = 7 };
static MPI_Comm Comm;
static int Out, In;

// Each returns how many calls it has made.

static int blocking(void) {
  MPI_Sendrecv(&Out, 1, MPI_INT, 0, 0, &In, 1, MPI_INT, 0, 0, Comm, MPI_STATUS_IGNORE);
  return 1;
}

static int posted(void) {
  MPI_Request Requests[2];
  MPI_Irecv(&In, 1, MPI_INT, MPI_ANY_SOURCE, 0, Comm, &Requests[0]);
  MPI_Isend(&Out, 1, MPI_INT, 0, 0, Comm, &Requests[1]);
  MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  return 3;
}

static int polling(void) {
  int Flag = 0;
  MPI_Iprobe(0, 0, Comm, &Flag, MPI_STATUS_IGNORE);
  return 1;
}

static int collective(void) {
  MPI_Allreduce(&Out, &In, 1, MPI_INT, MPI_SUM, Comm);
  return 1;
}

int main(int Count, char **Arguments) {
  int Level = strcmp(Arguments[1], "multiple") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(&Count, &Arguments, Level, &Level);
  MPI_Comm_dup(MPI_COMM_WORLD, &Comm);
  int (*const Kinds[])(void) = {blocking, posted, polling, collective};
  for (size_t Kind = 0; Kind < sizeof(Kinds) / sizeof(*Kinds); ++Kind) {
    double Best = 1e9;
    for (int Round = 0; Round < Rounds; ++Round) {
      long Calls = 0;
      double Start = MPI_Wtime();
      for (int I = 0; I < Times; ++I)
        Calls += Kinds[Kind]();
      double Ns = (MPI_Wtime() - Start) * 1e9 / (double)Calls;
      Best = Ns < Best ? Ns : Best;
    }
    printf("%.1f\n", Best);
  }
  MPI_Finalize();
}
