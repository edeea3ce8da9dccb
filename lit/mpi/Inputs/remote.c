// One-sided calls and MPI-IO on two ranks. The arguments name a file for each.

#include <mpi.h>

int main(int Count, char **Arguments) {
  int Rank = 0;
  int Data[10] = {0};
  int *Exposed = 0;
  MPI_Win Window;
  MPI_Init(&Count, &Arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Win_allocate(32 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &Exposed, &Window);
  MPI_Win_fence(0, Window);
  MPI_Put(Data, 3, MPI_INT, 1 - Rank, 0, 3, MPI_INT, Window);
  MPI_Put(Data, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, Window);
  MPI_Get(Data + 3, 5, MPI_INT, 1 - Rank, 8, 5, MPI_INT, Window);
  MPI_Fetch_and_op(Data, Data + 9, MPI_INT, 1 - Rank, 16, MPI_NO_OP, Window);
  MPI_Win_fence(0, Window);
  MPI_Win_free(&Window);

  MPI_File File;
  MPI_Request Request;
  MPI_File_open(MPI_COMM_SELF, Arguments[1 + Rank], MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                &File);
  MPI_File_write(File, Data, 6, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_at(File, 8, Data, 10, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_iwrite_at(File, 24, Data, 2, MPI_INT, &Request);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  MPI_File_close(&File);
  MPI_Finalize();
}

// CHECK: op MPI_Fetch_and_op calls=2 sent=0/0 received=0/8
// CHECK: op MPI_File_iwrite_at calls=2 sent=0/16 received=0/0
// The file ends before the read does.
// CHECK: op MPI_File_read_at calls=2 sent=0/0 received=0/32
// CHECK: op MPI_File_write calls=2 sent=0/48 received=0/0
// CHECK: op MPI_Get calls=2 sent=0/0 received=0/40
// CHECK: op MPI_Put calls=4 sent=0/24 received=0/0
// CHECK: op MPI_Win_fence calls=4 sent=0/0 received=0/0
