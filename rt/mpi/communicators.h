// What is known of each communicator, and its members' ranks in MPI_COMM_WORLD.

#ifndef TALLY_RT_MPI_COMMUNICATORS_H
#define TALLY_RT_MPI_COMMUNICATORS_H

#include "rt/mpi/operations.h"
#include "rt/mpi/rank.h"

namespace tally::mpi {

struct Channel;

/// Its record is used again once the program has freed it and no request needs it.
struct Communicator {
  static constexpr int FewPeers = 32;

  Communicator *Previous;
  MPI_Comm Handle; // MPI_COMM_NULL once it is freed
  MPI_Group Peers; // of an intercommunicator, the remote group
  int Rank;
  int Size;
  int PeerCount;
  uint32_t Users;       // the wildcard receives that are open on it
  Channel *Collectives; // see channelsOfGroup(); null for an intercommunicator
  bool IsInter;
  bool IsWorld;
  /// Worked out as they are needed, since each may take MPI a search. Zero stands for unknown.
  int32_t *WorldRanks;
  int32_t FewWorldRanks[FewPeers];
};

extern Communicator World;

void startCommunicators();
Communicator *findOtherCommunicator(MPI_Comm Handle);
/// Null if the handle is invalid, or nothing is recorded.
inline Communicator *findCommunicator(MPI_Comm Handle) {
  return Handle == MPI_COMM_WORLD ? &World : findOtherCommunicator(Handle);
}

int32_t translate(Communicator &Comm, int Rank);
/// A world rank, or one of layout::MpiPeers.
inline int32_t peerOf(Communicator *Comm, int Rank) {
  if (!Comm || Rank < 0 || Rank >= Comm->PeerCount)
    return Comm && Rank == MPI_ANY_SOURCE ? layout::AnyPeer : layout::NoPeer;
  return Comm->IsWorld ? Rank : translate(*Comm, Rank);
}

} // namespace tally::mpi

#endif
