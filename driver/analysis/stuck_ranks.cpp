// See stuck_ranks.h.

#include "driver/analysis/stuck_ranks.h"

#include "driver/analysis/mpi.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::analysis {
namespace {

using layout::MpiEnds;

/// Ranks are not all seen at one moment, so shorter waits can look like a cycle by chance.
constexpr uint64_t LeastWaitNs = 1'000'000'000;

/// What a rank's main thread waits for. Other threads often listen for as long as the job runs.
struct Blocked {
  const model::MpiWait *Wait = nullptr; // null once the rank has reached MPI_Finalize
  std::vector<MpiEnds> Messages;
  bool MayAwaitAnyRank = false;
};

std::optional<Blocked> blockedStateOf(const model::Communication &Mpi) {
  if (Mpi.Stage == layout::MpiStage::Finalizing || Mpi.Stage == layout::MpiStage::Finalized)
    return Blocked();
  if (Mpi.Waits.empty() || Mpi.Waits.front().Thread != 0 || Mpi.Waits.front().Ns < LeastWaitNs)
    return std::nullopt;
  const model::MpiWait &Wait = Mpi.Waits.front();
  Blocked State{&Wait, {}, Wait.Call.Place.Kind == layout::MpiKind::Collective};
  if (Wait.Call.Place.Kind == layout::MpiKind::PointToPoint)
    State.Messages.push_back(Wait.Call.Ends);
  for (const model::MpiPending &Request : Wait.Requests)
    State.Messages.push_back(Request.Ends);
  // The partners of files, windows and the collectives that do not block are not known.
  auto HasNoPeer = [](const MpiEnds &Ends) {
    return Ends.To == layout::NoPeer && Ends.From == layout::NoPeer;
  };
  if (Wait.MoreRequests != 0 || llvm::any_of(State.Messages, HasNoPeer) ||
      (State.Messages.empty() && !State.MayAwaitAnyRank))
    return std::nullopt;
  State.MayAwaitAnyRank |= llvm::any_of(
      State.Messages, [](const MpiEnds &Ends) { return Ends.From == layout::AnyPeer; });
  return State;
}

using Job = std::map<int32_t, Blocked>; // by rank

bool awaits(const Blocked &Receiver, int32_t Sender, int32_t Tag) {
  return llvm::any_of(Receiver.Messages, [&](const MpiEnds &Ends) {
    return (Ends.From == Sender || Ends.From == layout::AnyPeer) &&
           (Ends.ReceiveTag == Tag || Ends.ReceiveTag == layout::AnyTag);
  });
}

/// Those in a message that both ends have reached, or in a collective that has all its ranks. Such
/// a call is only slow.
std::vector<int32_t> ranksUnderWay(const Job &Ranks) {
  std::vector<int32_t> Moving;
  std::map<std::pair<llvm::StringRef, uint32_t>, std::vector<int32_t>> InCollective;
  for (const auto &[Rank, State] : Ranks) {
    if (State.Wait && State.Wait->Call.Place.Kind == layout::MpiKind::Collective)
      InCollective[{State.Wait->Call.Place.Operation, State.Wait->Call.Place.CommSize}].push_back(
          Rank);
    for (const MpiEnds &Ends : State.Messages)
      if (auto To = Ranks.find(Ends.To);
          To != Ranks.end() && awaits(To->second, Rank, Ends.SendTag))
        Moving.insert(Moving.end(), {Rank, Ends.To});
  }
  for (const auto &[Collective, Members] : InCollective)
    if (Members.size() >= Collective.second)
      llvm::append_range(Moving, Members);
  return Moving;
}

/// Takes out the ranks that can still move, then those that wait for them, and so on.
void keepStuck(Job &Ranks, uint64_t JobSize) {
  std::vector<int32_t> Moving = ranksUnderWay(Ranks);
  bool AnyMoves = !Moving.empty() || Ranks.size() < JobSize;
  std::map<int32_t, std::vector<int32_t>> WaitingFor;
  for (const auto &[Rank, State] : Ranks) {
    for (const MpiEnds &Ends : State.Messages) {
      for (int32_t Peer : {Ends.To, Ends.From}) {
        if (Peer == layout::NoPeer || Peer == layout::AnyPeer)
          continue;
        (Ranks.count(Peer) != 0 ? WaitingFor[Peer] : Moving).push_back(Rank);
        AnyMoves |= Ranks.count(Peer) == 0;
      }
    }
  }
  for (const auto &[Rank, State] : Ranks)
    if (AnyMoves && State.MayAwaitAnyRank)
      Moving.push_back(Rank);
  while (!Moving.empty()) {
    int32_t Rank = Moving.back();
    Moving.pop_back();
    if (Ranks.erase(Rank) != 0)
      llvm::append_range(Moving, WaitingFor[Rank]);
  }
}

} // namespace

StuckRanks findStuckRanks(const model::Profile &Whole) {
  std::map<uint32_t, std::pair<Job, uint64_t>> Jobs; // each with its size
  for (const model::Process *One : mpiRanksOf(Whole)) {
    auto &[Ranks, Size] = Jobs[One->Job];
    Size = std::max<uint64_t>(Size, std::max(One->JobSize, 0));
    if (std::optional<Blocked> State = blockedStateOf(One->Mpi); State && One->Rank >= 0)
      Ranks[One->Rank] = std::move(*State);
  }
  StuckRanks Found;
  for (auto &[Ranks, Size] : llvm::make_second_range(Jobs)) {
    keepStuck(Ranks, Size);
    for (const auto &[Rank, State] : Ranks) {
      if (!State.Wait)
        continue;
      Found.Ranks.add(Rank);
      if (Found.ShortestWaitNs == 0 || State.Wait->Ns < Found.ShortestWaitNs)
        Found.ShortestWaitNs = State.Wait->Ns;
    }
    if (Found.Ranks.size() != 0)
      break;
  }
  return Found;
}

} // namespace tally::analysis
