// Collectives on 4 ranks. What MPI says a rank may leave out is null here.

#include <mpi.h>

#define PART extern "C" [[gnu::noinline]] void

namespace {
int Rank;
int Out[64];
int In[64];
const int Counts[] = {1, 2, 3, 4};
const int Offsets[] = {0, 8, 16, 24};
const MPI_Comm World = MPI_COMM_WORLD;
const MPI_Datatype NoType = MPI_DATATYPE_NULL;
} // namespace

PART rooted() {
  bool IsRoot = Rank == 1;
  MPI_Bcast(Out, 5, MPI_INT, 1, World);
  // CHECK-DAG: rank 1 MPI_Bcast rooted:[[#@LINE-1]] size=4 calls=1 sent=0/20 received=0/0
  // CHECK-DAG: rank 2 MPI_Bcast rooted:[[#@LINE-2]] size=4 calls=1 sent=0/0 received=0/20
  MPI_Reduce(Out, In, 3, MPI_INT, MPI_SUM, 1, World);
  // CHECK-DAG: op MPI_Reduce calls=4 sent=0/48 received=0/12
  if (IsRoot) {
    MPI_Gather(MPI_IN_PLACE, 9, NoType, In, 2, MPI_INT, 1, World);
    MPI_Gatherv(Out, 2, MPI_INT, In, Counts, Offsets, MPI_INT, 1, World);
    MPI_Scatter(Out, 3, MPI_INT, In, 3, MPI_INT, 1, World);
    MPI_Scatterv(Out, Counts, Offsets, MPI_INT, MPI_IN_PLACE, 9, NoType, 1, World);
  } else {
    MPI_Gather(Out, 2, MPI_INT, nullptr, 9, NoType, 1, World);
    MPI_Gatherv(Out, Rank + 1, MPI_INT, nullptr, nullptr, nullptr, NoType, 1, World);
    MPI_Scatter(nullptr, 9, NoType, In, 3, MPI_INT, 1, World);
    MPI_Scatterv(nullptr, nullptr, nullptr, NoType, In, Rank + 1, MPI_INT, 1, World);
  }
  // CHECK-DAG: op MPI_Gather calls=4 sent=0/32 received=0/32
  // CHECK-DAG: op MPI_Gatherv calls=4 sent=0/40 received=0/40
  // CHECK-DAG: op MPI_Scatter calls=4 sent=0/48 received=0/48
  // CHECK-DAG: op MPI_Scatterv calls=4 sent=0/40 received=0/40
}

PART everybody() {
  MPI_Allreduce(MPI_IN_PLACE, In, 2, MPI_DOUBLE, MPI_SUM, World);
  // CHECK-DAG: op MPI_Allreduce calls=4 sent=0/64 received=0/64
  MPI_Exscan(Out, In, 1, MPI_INT, MPI_SUM, World);
  // CHECK-DAG: op MPI_Exscan calls=4 sent=0/16 received=0/12
  MPI_Reduce_scatter(Out, In, Counts, MPI_INT, MPI_SUM, World);
  // CHECK-DAG: op MPI_Reduce_scatter calls=4 sent=0/160 received=0/40
  MPI_Allgather(MPI_IN_PLACE, 0, NoType, In, 2, MPI_INT, World);
  // CHECK-DAG: op MPI_Allgather calls=4 sent=0/32 received=0/128
  MPI_Alltoall(MPI_IN_PLACE, 0, NoType, In, 3, MPI_INT, World);
  // CHECK-DAG: op MPI_Alltoall calls=4 sent=0/192 received=0/192

  // Rank 0 gets a char from each, rank 1 two shorts, rank 2 three ints and rank 3 four floats.
  const MPI_Datatype Types[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_FLOAT};
  const MPI_Datatype Mine[] = {Types[Rank], Types[Rank], Types[Rank], Types[Rank]};
  const int MyCounts[] = {Rank + 1, Rank + 1, Rank + 1, Rank + 1};
  const int Bytes[] = {0, 16, 32, 48};
  MPI_Alltoallw(Out, Counts, Bytes, Types, In, MyCounts, Bytes, Mine, World);
  // CHECK-DAG: rank 2 MPI_Alltoallw {{.*}} calls=1 sent=0/33 received=0/48

  MPI_Request Request;
  MPI_Iallgatherv(MPI_IN_PLACE, 0, NoType, In, Counts, Offsets, MPI_INT, World, &Request);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  // CHECK-DAG: op MPI_Iallgatherv calls=4 sent=0/40 received=0/160
#if MPI_VERSION >= 4
  MPI_Allreduce_init_c(Out, In, 5, MPI_INT, MPI_SUM, World, MPI_INFO_NULL, &Request);
  for (int Round = 0; Round < 2; ++Round) {
    MPI_Start(&Request);
    MPI_Wait(&Request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&Request);
  // MPI4-DAG: op MPI_Allreduce_init_c calls=4 sent=0/160 received=0/160
#endif
}

PART groups() {
  MPI_Comm Part;
  MPI_Comm Across;
  MPI_Comm_split(World, Rank == 3 ? 1 : 0, Rank, &Part);
  MPI_Barrier(Part);
  // CHECK-DAG: site MPI_Barrier groups:[[#@LINE-1]] size=3 calls=3
  // CHECK-DAG: site MPI_Barrier groups:[[#@LINE-2]] size=1 calls=1

  MPI_Intercomm_create(Part, 0, World, Rank == 3 ? 0 : 3, 0, &Across);
  const int Roots[] = {MPI_PROC_NULL, MPI_ROOT, MPI_PROC_NULL, 1};
  MPI_Bcast(Out, 6, MPI_INT, Roots[Rank], Across);
  // CHECK-DAG: site MPI_Bcast groups:[[#@LINE-1]] size=4 calls=4 sent=0/24 received=0/24
  const int Ones[] = {1, 1, 1};
  MPI_Allgatherv(Out, 1, MPI_INT, In, Ones, Offsets, MPI_INT, Across);
  // CHECK-DAG: rank 3 MPI_Allgatherv {{.*}} sent=0/4 received=0/12
  // CHECK-DAG: rank 0 MPI_Allgatherv {{.*}} sent=0/4 received=0/4

  // The ends of a row have one neighbour.
  MPI_Comm Row;
  const int Length = 4;
  const int IsRing = 0;
  MPI_Cart_create(World, 1, &Length, &IsRing, 0, &Row);
  MPI_Neighbor_alltoall(Out, 2, MPI_INT, In, 2, MPI_INT, Row);
  // CHECK-DAG: op MPI_Neighbor_alltoall calls=4 sent=0/48 received=0/48
}

int main() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(World, &Rank);
  rooted();
  everybody();
  groups();
  MPI_Finalize();
}
