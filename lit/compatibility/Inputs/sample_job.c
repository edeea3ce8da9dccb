// Rank 0 sends rank 1 three messages of 40 bytes, and both reduce one int.

#include <mpi.h>

int main(int Count, char **Arguments) {
  int Rank, Sum, Data[10] = {0};
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  for (int I = 0; I < 3; ++I) {
    if (Rank == 0)
      MPI_Send(Data, 10, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(Data, 10, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Allreduce(&Rank, &Sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
