// See communicators.h.

#include "rt/mpi/communicators.h"

#include "rt/format/hash.h"
#include "rt/mpi/groups.h"

#include <algorithm>
#include <iterator>
#include <sys/mman.h>
#include <utility>

namespace tally::mpi {

Communicator World;
Communicator *RecentCommunicators[1 << RecentBits];

namespace {

Communicator *Newest;
uint32_t ListLock;
uint32_t FreedCount; // of the records on the list
/// An attribute tells when a communicator goes, however that comes about.
int FarewellKey = MPI_KEYVAL_INVALID;

/// The latest communicators that were not yet ready as they got their handles.
struct Promise {
  MPI_Comm Handle;
  uint64_t Lineage; // 0 once it is kept
};
Promise Promises[256];
size_t PromiseCount;

/// MPI may hold locks of its own here, so the clearing up waits until the record is used again.
int forget(MPI_Comm, int, void *Record, void *) {
  if (TheRank) {
    rt::fetchAdd(FreedCount, 1);
    rt::store(static_cast<Communicator *>(Record)->Handle, MPI_COMM_NULL);
  }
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
  for (Communicator *Old = Newest; Old && rt::load(FreedCount) != 0; Old = Old->Previous) {
    if (rt::load(Old->Handle) == MPI_COMM_NULL && rt::load(Old->Users) == 0) {
      rt::fetchAdd(FreedCount, UINT32_MAX);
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

/// A large group is known by at most Few of its members, since each may take MPI a search.
uint64_t hashOfGroup(MPI_Group Members, int Few) {
  int Size = 0;
  PMPI_Group_size(Members, &Size);
  int Count = std::min(Size, Few);
  uint64_t Hash = numberOf(Size);
  for (int64_t I = 0; I < Count; ++I) {
    auto Member = static_cast<int>(I * (Size - 1) / std::max(Count - 1, 1));
    int InWorld = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(Members, 1, &Member, World.Peers, &InWorld);
    Hash = hashPair(Hash, numberOf(InWorld));
  }
  return Hash;
}

/// Both sides of an intercommunicator get the same.
uint64_t hashOfMembers(MPI_Comm Handle, const Communicator &Comm, int Few) {
  uint64_t Hash = hashOfGroup(Comm.Peers, Few);
  MPI_Group Local = MPI_GROUP_NULL;
  if (Comm.IsInter && PMPI_Comm_group(Handle, &Local) == MPI_SUCCESS) {
    Hash += hashOfGroup(Local, Few);
    PMPI_Group_free(&Local);
  }
  return Hash;
}

/// How a communicator came about.
struct Birth {
  /// Ranks that first use an unseen one in different orders may name it differently, which must
  /// not spread to those that were seen.
  enum Kinds : uint8_t { Derived, Assembled, Unseen } Was;
  uint64_t Lineage = 0; // if it was derived
  uint64_t Ticks = 0;
};

uint64_t nameOf(MPI_Comm Handle, const Communicator &Comm, const Birth &Origin) {
  // The communicators that one call derives have no member in common.
  if (Origin.Was == Birth::Derived)
    return hashPair(Origin.Lineage, hashOfMembers(Handle, Comm, 1));
  return nextLineageOf(hashPair(hashOfMembers(Handle, Comm, Communicator::FewPeers), Origin.Was));
}

/// The caller holds the list's lock.
Communicator *add(MPI_Comm Handle, const Birth &Origin) {
  Communicator *New = spareRecord();
  if (!New)
    return nullptr;
  if (!describe(Handle, *New) || PMPI_Comm_set_attr(Handle, FarewellKey, New) != MPI_SUCCESS) {
    rt::fetchAdd(FreedCount, 1);
    return nullptr;
  }
  New->WorldRanks = New->PeerCount <= Communicator::FewPeers
                        ? New->FewWorldRanks
                        : static_cast<int32_t *>(mapPages(bytesForRanks(*New)));
  New->Members = newGroup(nameOf(Handle, *New, Origin),
                          static_cast<uint32_t>(New->Size + (New->IsInter ? New->PeerCount : 0)),
                          Origin.Ticks, New->IsInter ? layout::ArrivalIsBetweenGroups : 0);
  rt::store(New->Handle, Handle);
  return New;
}

Communicator *addNew(MPI_Comm Handle, const Birth &Origin) {
  if (Handle == MPI_COMM_NULL)
    return nullptr;
  Exclusive Guard(ListLock);
  Communicator *New = add(Handle, Origin);
  rt::store(recentPlaceOf(Handle), New);
  return New;
}

Communicator *findOrDescribe(MPI_Comm Handle) {
  Exclusive Guard(ListLock);
  for (Communicator *Old = Newest; Old; Old = Old->Previous)
    if (rt::load(Old->Handle) == Handle)
      return Old;
  for (size_t Age = 1; Age <= std::min(PromiseCount, std::size(Promises)); ++Age)
    if (Promise &Made = Promises[(PromiseCount - Age) % std::size(Promises)];
        Made.Handle == Handle && Made.Lineage != 0)
      return add(Handle, {Birth::Derived, std::exchange(Made.Lineage, 0)});
  return add(Handle, {Birth::Unseen});
}

} // namespace

void startCommunicators() {
  describe(MPI_COMM_WORLD, World);
  World.IsWorld = true;
  World.Members =
      newGroup(hashBytes("MPI_COMM_WORLD"), static_cast<uint32_t>(World.Size), /*MadeTicks=*/0);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &FarewellKey, nullptr);
}

void noteDerived(MPI_Comm Handle, uint64_t Lineage, uint64_t MadeTicks) {
  addNew(Handle, {Birth::Derived, Lineage, MadeTicks});
}

void notePromised(MPI_Comm Handle, uint64_t Lineage) {
  Exclusive Guard(ListLock);
  Promises[PromiseCount++ % std::size(Promises)] = {Handle, Lineage};
}

Communicator *noteAssembled(MPI_Comm Handle) { return addNew(Handle, {Birth::Assembled}); }

Communicator *findOtherCommunicator(MPI_Comm Handle) {
  Communicator *Found = numberOf(Handle) != 0 ? findOrDescribe(Handle) : nullptr;
  rt::store(recentPlaceOf(Handle), Found);
  return Found;
}

int32_t translate(Communicator &Comm, int Rank) {
  int Peer = MPI_UNDEFINED;
  PMPI_Group_translate_ranks(Comm.Peers, 1, &Rank, World.Peers, &Peer);
  Peer = Peer == MPI_UNDEFINED ? layout::PeerOutsideWorld : Peer;
  if (Comm.WorldRanks)
    rt::store(Comm.WorldRanks[Rank], Peer + RankBias);
  return Peer;
}

} // namespace tally::mpi
