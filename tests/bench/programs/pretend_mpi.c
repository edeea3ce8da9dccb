// Lets a process act one rank of a job that is too large to run at once. It stands in for MPI below
// Tally's wrappers, which so write the records of a real rank. No message goes anywhere.

#include <mpi.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
static int IsStarted;
static int numberIn(const char *Variable) { return (int)strtol(getenv(Variable), NULL, 10); }
static int give(int *Result, int Value) { return *Result = Value, MPI_SUCCESS; }

int PMPI_Init(int *Count, char ***Arguments) { return give(&IsStarted, 1); }
int PMPI_Initialized(int *Flag) { return give(Flag, IsStarted); }
int PMPI_Finalize(void) { return MPI_SUCCESS; }
int PMPI_Query_thread(int *Level) { return give(Level, MPI_THREAD_SINGLE); }
int PMPI_Comm_rank(MPI_Comm Comm, int *Rank) { return give(Rank, numberIn("PMI_RANK")); }
int PMPI_Comm_size(MPI_Comm Comm, int *Size) { return give(Size, numberIn("PMI_SIZE")); }
int PMPI_Group_size(MPI_Group Group, int *Size) { return give(Size, numberIn("PMI_SIZE")); }
int PMPI_Comm_test_inter(MPI_Comm Comm, int *Flag) { return give(Flag, 0); }
int PMPI_Comm_group(MPI_Comm Comm, MPI_Group *Group) { return MPI_SUCCESS; }
int PMPI_Comm_get_parent(MPI_Comm *Parent) { return MPI_SUCCESS; }
int PMPI_Comm_create_keyval(MPI_Comm_copy_attr_function *Copy, MPI_Comm_delete_attr_function *Drop,
                            int *Key, void *State) {
  return MPI_SUCCESS;
}
int PMPI_Type_size_x(MPI_Datatype Type, MPI_Count *Size) { return *Size = 8, MPI_SUCCESS; }
int PMPI_Get_count(const MPI_Status *Status, MPI_Datatype Type, int *Count) {
  return give(Count, 8);
}
int PMPI_Isend(const void *Data, int Count, MPI_Datatype Type, int To, int Tag, MPI_Comm Comm,
               MPI_Request *Request) {
  return MPI_SUCCESS;
}
int PMPI_Wait(MPI_Request *Request, MPI_Status *Status) { return MPI_SUCCESS; }
int PMPI_Sendrecv(const void *Data, int Count, MPI_Datatype Type, int To, int Tag, void *Room,
                  int RoomCount, MPI_Datatype RoomType, int From, int FromTag, MPI_Comm Comm,
                  MPI_Status *Status) {
  return give(&Status->MPI_TAG, FromTag);
}
int PMPI_Allreduce(const void *Data, void *Room, int Count, MPI_Datatype Type, MPI_Op How,
                   MPI_Comm Comm) {
  return MPI_SUCCESS;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

/// Enough halo exchanges with six neighbours, and reductions, to fill the log of arrivals.
void communicate(void) {
  int Rank = numberIn("PMI_RANK");
  int Size = numberIn("PMI_SIZE");
  const int Strides[] = {1, Size - 1, 20, Size - 20, 400, Size - 400};
  double Out = 0;
  double In = 0;
  for (int Step = 0; Step < 200; ++Step) {
    for (int Side = 0; Side < 6; ++Side)
      MPI_Sendrecv(&Out, 1, MPI_DOUBLE, (Rank + Strides[Side]) % Size, 0, &In, 1, MPI_DOUBLE,
                   (Rank + Size - Strides[Side]) % Size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&Out, &In, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
}
