// What is known of each communicator, and its members' ranks in MPI_COMM_WORLD.

#ifndef TALLY_RT_MPI_COMMUNICATORS_H
#define TALLY_RT_MPI_COMMUNICATORS_H

#include "rt/mpi/channels.h"
#include "rt/mpi/operations.h"
#include "rt/mpi/rank.h"

namespace tally::mpi {

/// Its record is used again once the program has freed it and no request needs it.
struct Communicator {
  static constexpr int FewPeers = 32;

  Communicator *Previous;
  MPI_Comm Handle; // MPI_COMM_NULL once it is freed
  MPI_Group Peers; // of an intercommunicator, the remote group
  int Rank;
  int Size;
  int PeerCount;
  uint32_t Users; // the requests that will need it again
  Group Members;  // of an intercommunicator, both groups
  bool IsInter;
  bool IsWorld;
  /// Worked out as they are needed, since each may take MPI a search. Zero stands for unknown.
  int32_t *WorldRanks;
  int32_t FewWorldRanks[FewPeers];
};

extern Communicator World;

void startCommunicators();
constexpr unsigned RecentBits = 8;
extern Communicator *RecentCommunicators[1 << RecentBits];
inline Communicator *&recentPlaceOf(MPI_Comm Handle) {
  return RecentCommunicators[spread(numberOf(Handle)) >> (64 - RecentBits)];
}

Communicator *findOtherCommunicator(MPI_Comm Handle);
/// Null if the handle is invalid, or nothing is recorded.
inline Communicator *findCommunicator(MPI_Comm Handle) {
  if (Handle == MPI_COMM_WORLD)
    return &World;
  if (Handle == MPI_COMM_NULL || !TheRank)
    return nullptr;
  Communicator *Found = rt::load(recentPlaceOf(Handle));
  return Found && rt::load(Found->Handle) == Handle ? Found : findOtherCommunicator(Handle);
}

/// What sets the communicator's messages apart from all others. Comm may be null.
inline uint32_t contextOf(const Communicator *Comm) {
  return Comm ? static_cast<uint32_t>(Comm->Members.Name) : 0;
}

// These name a new communicator; see groups.h. Its handle may be MPI_COMM_NULL.

void noteDerived(MPI_Comm Handle, uint64_t Lineage, uint64_t MadeTicks);
/// For one that may not be used until a request is complete.
void notePromised(MPI_Comm Handle, uint64_t Lineage);
/// For one without a parent. The result may be null.
Communicator *noteAssembled(MPI_Comm Handle);

/// What is added to a world rank in WorldRanks.
constexpr int32_t RankBias = 1 - layout::PeerOutsideWorld;
int32_t translate(Communicator &Comm, int Rank);
/// A world rank, or one of layout::MpiPeers.
[[gnu::always_inline]] inline int32_t peerOf(Communicator *Comm, int Rank) {
  if (!Comm || Rank < 0 || Rank >= Comm->PeerCount)
    return Comm && Rank == MPI_ANY_SOURCE ? layout::AnyPeer : layout::NoPeer;
  if (Comm->IsWorld)
    return Rank;
  int32_t Known = Comm->WorldRanks ? rt::load(Comm->WorldRanks[Rank]) : 0;
  return Known != 0 ? Known - RankBias : translate(*Comm, Rank);
}

} // namespace tally::mpi

#endif
