// The bytes that a rank gives to a collective and gets from it, by its arguments. How MPI routes
// them is its own affair. A rank's own part counts, so MPI_IN_PLACE changes no figure.
//
// Each function takes the collective's parameters, and reads only those that MPI says are
// significant on this rank: the others may be null, or garbage.

#ifndef TALLY_RT_MPI_VOLUMES_H
#define TALLY_RT_MPI_VOLUMES_H

#include "rt/mpi/communicators.h"

namespace tally::mpi::volumes {

struct Volume {
  uint64_t Sent;
  uint64_t Received;
};

/// One count for all peers, or an array with one for each.
class Counts {
public:
  Counts(MPI_Count Each) : Each(Each) {}
  Counts(const int *Small) : Small(Small) {}
  Counts(const MPI_Count *Large) : Large(Large) {}
  bool isUniform() const { return !Small && !Large; }
  MPI_Count operator[](int Peer) const { return Small ? Small[Peer] : Large ? Large[Peer] : Each; }

private:
  MPI_Count Each = 0;
  const int *Small = nullptr;
  const MPI_Count *Large = nullptr;
};

/// The same for datatypes.
class Types {
public:
  Types(MPI_Datatype Each) : Each(Each) {}
  Types(const MPI_Datatype *Many) : Many(Many) {}
  bool isUniform() const { return !Many; }
  MPI_Datatype operator[](int Peer) const { return Many ? Many[Peer] : Each; }

private:
  MPI_Datatype Each = MPI_DATATYPE_NULL;
  const MPI_Datatype *Many = nullptr;
};

using On = const Communicator &;
using Data = const void *;
using Offsets = const void *;

inline Volume barrier(On, MPI_Comm) { return {}; }
Volume broadcast(On Comm, Data, MPI_Count Count, MPI_Datatype Type, int Root, MPI_Comm);

Volume reduce(On Comm, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, int Root, MPI_Comm);
Volume allReduce(On, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, MPI_Comm);
Volume exclusiveScan(On Comm, Data, Data, MPI_Count Count, MPI_Datatype Type, MPI_Op, MPI_Comm);
Volume reduceScatter(On Comm, Data, Data, Counts Parts, MPI_Datatype Type, MPI_Op, MPI_Comm);

Volume gatherV(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data, Counts InCounts,
               Offsets, MPI_Datatype InType, int Root, MPI_Comm);
Volume allGatherV(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data,
                  Counts InCounts, Offsets, MPI_Datatype InType, MPI_Comm);
Volume allToAllV(On Comm, Data Out, Counts OutCounts, Offsets, Types OutTypes, Data,
                 Counts InCounts, Offsets, Types InTypes, MPI_Comm);
Volume neighbourGatherV(On Comm, Data, MPI_Count OutCount, MPI_Datatype OutType, Data,
                        Counts InCounts, Offsets, MPI_Datatype InType, MPI_Comm Handle);
Volume neighbourAllToAllV(On Comm, Data, Counts OutCounts, Offsets, Types OutTypes, Data,
                          Counts InCounts, Offsets, Types InTypes, MPI_Comm Handle);

/// A scatter is a gather run backwards.
inline Volume scatterV(On Comm, Data Out, Counts OutCounts, Offsets, MPI_Datatype OutType, Data In,
                       MPI_Count InCount, MPI_Datatype InType, int Root, MPI_Comm Handle) {
  Volume Back = gatherV(Comm, In, InCount, InType, Out, OutCounts, nullptr, OutType, Root, Handle);
  return {Back.Received, Back.Sent};
}

// The collectives with one count for all peers are the above, less their offsets.

template <typename... Rest>
Volume gather(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data In,
              MPI_Count InCount, Rest... Others) {
  return gatherV(Comm, Out, OutCount, OutType, In, InCount, nullptr, Others...);
}
template <typename... Rest> Volume scatter(On Comm, Data Out, MPI_Count OutCount, Rest... Others) {
  return scatterV(Comm, Out, OutCount, nullptr, Others...);
}
template <typename... Rest>
Volume allGather(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data In,
                 MPI_Count InCount, Rest... Others) {
  return allGatherV(Comm, Out, OutCount, OutType, In, InCount, nullptr, Others...);
}
template <typename... Rest>
Volume allToAll(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data In,
                MPI_Count InCount, Rest... Others) {
  return allToAllV(Comm, Out, OutCount, nullptr, OutType, In, InCount, nullptr, Others...);
}
template <typename... Rest>
Volume neighbourGather(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data In,
                       MPI_Count InCount, Rest... Others) {
  return neighbourGatherV(Comm, Out, OutCount, OutType, In, InCount, nullptr, Others...);
}
template <typename... Rest>
Volume neighbourAllToAll(On Comm, Data Out, MPI_Count OutCount, MPI_Datatype OutType, Data In,
                         MPI_Count InCount, Rest... Others) {
  return neighbourAllToAllV(Comm, Out, OutCount, nullptr, OutType, In, InCount, nullptr, Others...);
}

} // namespace tally::mpi::volumes

#endif
