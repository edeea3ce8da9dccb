// See volumes.h.

#include "rt/mpi/volumes.h"

#include "rt/mpi/accounts.h"

namespace tally::mpi::volumes {
namespace {

/// The bytes for the first PeerCount peers.
uint64_t sumOf(Counts Count, Types Type, int PeerCount) {
  if (PeerCount == 0)
    return 0;
  if (Count.isUniform() && Type.isUniform())
    return static_cast<uint64_t>(PeerCount) * bytesOf(Count[0], Type[0]);
  uint64_t Bytes = 0;
  MPI_Count Elements = 0;
  for (int Peer = 0; Peer < PeerCount; ++Peer) {
    if (Type.isUniform())
      Elements += Count[Peer];
    else
      Bytes += bytesOf(Count[Peer], Type[Peer]);
  }
  return Bytes + bytesOf(Elements, Type[0]);
}

// Over an intercommunicator the root deals with the other group, and the rest of its own group
// takes no part.
bool isRoot(On Comm, int Root) { return Root == (Comm.IsInter ? MPI_ROOT : Comm.Rank); }
bool isMember(int Root) { return Root != MPI_ROOT && Root != MPI_PROC_NULL; }

/// The bytes for a rank's neighbours in one direction. At the edge of a grid some are missing.
uint64_t sumOverNeighbours(On Comm, MPI_Comm Handle, layout::MpiDirection Direction, Counts Count,
                           Types Type) {
  int Topology = MPI_UNDEFINED;
  PMPI_Topo_test(Handle, &Topology);
  int Degrees[2] = {};
  if (Topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(Handle, Comm.Rank, &Degrees[Direction]);
  } else if (Topology == MPI_DIST_GRAPH) {
    int IsWeighted = 0;
    PMPI_Dist_graph_neighbors_count(Handle, &Degrees[layout::Received], &Degrees[layout::Sent],
                                    &IsWeighted);
  }
  if (Topology != MPI_CART)
    return sumOf(Count, Type, Degrees[Direction]);

  int Dimensions = 0;
  PMPI_Cartdim_get(Handle, &Dimensions);
  uint64_t Bytes = 0;
  for (int Dimension = 0; Dimension < Dimensions; ++Dimension) {
    int Sides[2] = {MPI_PROC_NULL, MPI_PROC_NULL};
    PMPI_Cart_shift(Handle, Dimension, 1, &Sides[0], &Sides[1]);
    for (int Side = 0; Side < 2; ++Side)
      if (int Peer = (2 * Dimension) + Side; Sides[Side] != MPI_PROC_NULL)
        Bytes += bytesOf(Count[Peer], Type[Peer]);
  }
  return Bytes;
}

} // namespace

Volume broadcast(On Comm, Data, MPI_Count Count, MPI_Datatype Type, int Root, MPI_Comm) {
  if (isRoot(Comm, Root))
    return {bytesOf(Count, Type), 0};
  return {0, isMember(Root) ? bytesOf(Count, Type) : 0};
}

Volume reduce(On Comm, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, int Root, MPI_Comm) {
  uint64_t Bytes = Root != MPI_PROC_NULL ? bytesOf(Count, Type) : 0;
  return {isMember(Root) ? Bytes : 0, isRoot(Comm, Root) ? Bytes : 0};
}

Volume allReduce(On, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, MPI_Comm) {
  uint64_t Bytes = bytesOf(Count, Type);
  return {Bytes, Bytes};
}

Volume exclusiveScan(On Comm, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, MPI_Comm) {
  uint64_t Bytes = bytesOf(Count, Type);
  return {Bytes, Comm.Rank != 0 ? Bytes : 0};
}

Volume reduceScatter(On Comm, Data, Data, Counts Parts, MPI_Datatype Type, MPI_Op, MPI_Comm) {
  return {sumOf(Parts, Type, Comm.Size), bytesOf(Parts[Comm.Rank], Type)};
}

Volume gatherV(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data, Counts InCounts,
               Offsets, MPI_Datatype InType, int Root, MPI_Comm) {
  Volume Moved = {0, isRoot(Comm, Root) ? sumOf(InCounts, InType, Comm.PeerCount) : 0};
  if (isMember(Root))
    Moved.Sent = isRoot(Comm, Root) && Out == MPI_IN_PLACE ? bytesOf(InCounts[Comm.Rank], InType)
                                                           : bytesOf(OutCount, OutType);
  return Moved;
}

Volume allGatherV(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data,
                  Counts InCounts, Offsets, MPI_Datatype InType, MPI_Comm) {
  return {Out == MPI_IN_PLACE ? bytesOf(InCounts[Comm.Rank], InType) : bytesOf(OutCount, OutType),
          sumOf(InCounts, InType, Comm.PeerCount)};
}

Volume allToAllV(On Comm, Data Out, Counts OutCounts, Offsets, Types OutTypes, Data,
                 Counts InCounts, Offsets, Types InTypes, MPI_Comm) {
  uint64_t Received = sumOf(InCounts, InTypes, Comm.PeerCount);
  return {Out == MPI_IN_PLACE ? Received : sumOf(OutCounts, OutTypes, Comm.PeerCount), Received};
}

Volume neighbourGatherV(On Comm, Data, MPI_Count OutCount, MPI_Datatype OutType, Data,
                        Counts InCounts, Offsets, MPI_Datatype InType, MPI_Comm Handle) {
  return {bytesOf(OutCount, OutType),
          sumOverNeighbours(Comm, Handle, layout::Received, InCounts, InType)};
}

Volume neighbourAllToAllV(On Comm, Data, Counts OutCounts, Offsets, Types OutTypes, Data,
                          Counts InCounts, Offsets, Types InTypes, MPI_Comm Handle) {
  return {sumOverNeighbours(Comm, Handle, layout::Sent, OutCounts, OutTypes),
          sumOverNeighbours(Comm, Handle, layout::Received, InCounts, InTypes)};
}

} // namespace tally::mpi::volumes
