// See communicators.h.

#include "rt/mpi/communicators.h"

#include "rt/format/hash.h"
#include "rt/mpi/arrivals.h"

#include <algorithm>
#include <sys/mman.h>

namespace tally::mpi {

Communicator World;

namespace {

constexpr unsigned RecentBits = 8;
Communicator *Recent[1 << RecentBits];
Communicator *Newest;
uint32_t ListLock;
/// An attribute tells when a communicator goes, however that comes about.
int FarewellKey = MPI_KEYVAL_INVALID;

/// MPI may hold locks of its own here, so the clearing up waits until the record is used again.
int forget(MPI_Comm, int, void *Record, void *) {
  if (TheRank)
    rt::store(static_cast<Communicator *>(Record)->Handle, MPI_COMM_NULL);
  return MPI_SUCCESS;
}

size_t bytesForRanks(const Communicator &Comm) {
  return static_cast<size_t>(Comm.PeerCount) * sizeof(int32_t);
}

void clear(Communicator &Old) {
  if (Old.Peers != MPI_GROUP_NULL)
    PMPI_Group_free(&Old.Peers);
  if (Old.WorldRanks && Old.WorldRanks != Old.FewWorldRanks)
    munmap(Old.WorldRanks, bytesForRanks(Old));
  Old.WorldRanks = nullptr;
  std::fill_n(Old.FewWorldRanks, Communicator::FewPeers, 0);
}

Communicator *spareRecord() {
  for (Communicator *Old = Newest; Old; Old = Old->Previous) {
    if (rt::load(Old->Handle) == MPI_COMM_NULL && rt::load(Old->Users) == 0) {
      clear(*Old);
      return Old;
    }
  }
  auto *New = allocate<Communicator>();
  if (New) {
    New->Handle = MPI_COMM_NULL;
    New->Peers = MPI_GROUP_NULL;
    rt::pushOnList(Newest, *New);
  }
  return New;
}

bool describe(MPI_Comm Handle, Communicator &Into) {
  int IsInter = 0;
  if (PMPI_Comm_test_inter(Handle, &IsInter) != MPI_SUCCESS)
    return false;
  Into.IsInter = IsInter != 0;
  PMPI_Comm_rank(Handle, &Into.Rank);
  PMPI_Comm_size(Handle, &Into.Size);
  (IsInter ? PMPI_Comm_remote_group : PMPI_Comm_group)(Handle, &Into.Peers);
  PMPI_Group_size(Into.Peers, &Into.PeerCount);
  return true;
}

/// Collectives are numbered by their members, not by their communicator, which has no name that its
/// members share. A large group is known by a few of them, since each may take MPI a search.
void findChannels(Communicator &Comm) {
  int Count = std::min(Comm.PeerCount, Communicator::FewPeers);
  uint64_t Hash = numberOf(Comm.PeerCount);
  for (int64_t I = 0; I < Count && !Comm.IsInter; ++I) {
    auto Member = static_cast<int>(I * (Comm.PeerCount - 1) / std::max(Count - 1, 1));
    Hash = hashPair(Hash, numberOf(peerOf(&Comm, Member)));
  }
  Comm.Collectives = Comm.IsInter ? nullptr : channelsOfGroup(static_cast<uint32_t>(Hash >> 32));
}

Communicator *findOrDescribe(MPI_Comm Handle) {
  Exclusive Guard(ListLock);
  for (Communicator *Old = Newest; Old; Old = Old->Previous)
    if (rt::load(Old->Handle) == Handle)
      return Old;
  Communicator *New = spareRecord();
  if (!New || !describe(Handle, *New) ||
      PMPI_Comm_set_attr(Handle, FarewellKey, New) != MPI_SUCCESS)
    return nullptr;
  New->WorldRanks = New->PeerCount <= Communicator::FewPeers
                        ? New->FewWorldRanks
                        : static_cast<int32_t *>(mapPages(bytesForRanks(*New)));
  findChannels(*New);
  rt::store(New->Handle, Handle);
  return New;
}

} // namespace

void startCommunicators() {
  describe(MPI_COMM_WORLD, World);
  World.IsWorld = true;
  findChannels(World);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &FarewellKey, nullptr);
}

Communicator *findOtherCommunicator(MPI_Comm Handle) {
  if (Handle == MPI_COMM_NULL || numberOf(Handle) == 0 || !TheRank)
    return nullptr;
  Communicator *&Entry = Recent[spread(numberOf(Handle)) >> (64 - RecentBits)];
  Communicator *Found = rt::load(Entry);
  if (!Found || rt::load(Found->Handle) != Handle) {
    Found = findOrDescribe(Handle);
    rt::store(Entry, Found);
  }
  return Found;
}

int32_t translate(Communicator &Comm, int Rank) {
  constexpr int32_t Bias = 1 - layout::PeerOutsideWorld;
  if (int32_t Known = Comm.WorldRanks ? rt::load(Comm.WorldRanks[Rank]) : 0)
    return Known - Bias;
  int Peer = MPI_UNDEFINED;
  PMPI_Group_translate_ranks(Comm.Peers, 1, &Rank, World.Peers, &Peer);
  Peer = Peer == MPI_UNDEFINED ? layout::PeerOutsideWorld : Peer;
  if (Comm.WorldRanks)
    rt::store(Comm.WorldRanks[Rank], Peer + Bias);
  return Peer;
}

} // namespace tally::mpi
