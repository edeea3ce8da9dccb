// Spawned ranks belong to their parent's run, and are numbered on from its ranks.
//
// REQUIRES: openmpi
// RUN: export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
// RUN: %openmpi-cc -O2 %s -o %t && %openmpi-run -n 1 %t && %openmpi-run -n 1 %t
// RUN: %facts --check 'sorted(p["rank"] for p in report["processes"]) == [0, 1, 2]' \
// RUN:   --check 'report["older_runs"] == 1 and report["job"]["missing_ranks"] == ""' \
// RUN:   --check 'any("MPI_Comm_spawn started ranks 1-2" in note for note in report["notes"])'
// RUN: %mpi-facts | grep 'pair 1>2 sent=1/4 received=1/4'

#include <mpi.h>

int main(int Count, char **Arguments) {
  int Rank = 0;
  MPI_Comm Others;
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_get_parent(&Others);
  if (Others == MPI_COMM_NULL)
    MPI_Comm_spawn(Arguments[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &Others,
                   MPI_ERRCODES_IGNORE);
  else if (Rank == 0)
    MPI_Send(&Rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  else
    MPI_Recv(&Rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Comm_disconnect(&Others);
  MPI_Finalize();
}
