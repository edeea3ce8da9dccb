// See mpi.h.

#include "driver/analysis/mpi.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::analysis {
namespace {

using llvm::StringRef;

/// A site that was called only during pauses has nothing to show.
template <typename Map>
std::vector<MpiRow> rankedRowsOf(const model::Catalog &Code, Map &RowsByKey) {
  std::vector<MpiRow> Rows;
  for (auto &Entry : RowsByKey)
    if (Entry.second.Sum.Calls != 0)
      Rows.push_back(std::move(Entry.second));
  auto OrderOf = [&](const MpiRow &Row) {
    const model::Site &From = Code.site(Row.Place.From);
    return std::tuple(~Row.Sum.Ns, ~Row.Sum.Calls, Row.Place.Operation, From.File, From.Line,
                      From.Column, Row.Place.CommSize);
  };
  llvm::sort(Rows, [&](const MpiRow &A, const MpiRow &B) { return OrderOf(A) < OrderOf(B); });
  return Rows;
}

void merge(MatrixCell &Sum, const MatrixCell &More) {
  Sum.Sent += More.Sent;
  Sum.Received += More.Received;
  Sum.Goes = Sum.Goes == More.Goes ? Sum.Goes : Route::Unknown;
  Sum.HasBothEnds &= More.HasBothEnds;
}

} // namespace

std::vector<const model::Process *> mpiRanksOf(const model::Profile &Whole) {
  std::vector<const model::Process *> Ranks;
  for (const model::Process &One : Whole.Processes)
    if (One.Mpi.IsOn)
      Ranks.push_back(&One);
  llvm::stable_sort(Ranks, [](const auto *A, const auto *B) { return A->Rank < B->Rank; });
  return Ranks;
}

uint64_t recordedWallNsOf(llvm::ArrayRef<const model::Process *> Ranks) {
  uint64_t Ns = 0;
  for (const model::Process *One : Ranks)
    Ns += One->WallNs - std::min(One->PausedNs, One->WallNs);
  return Ns;
}

std::vector<MpiRow> sumMpiOperations(const model::Profile &Whole) {
  std::vector<const model::Process *> Ranks = mpiRanksOf(Whole);
  if (Ranks.empty())
    return {};
  llvm::StringMap<MpiRow> Rows;
  for (const model::Process *One : Ranks) {
    for (const model::MpiSite &Site : One->Mpi.Sites) {
      MpiRow &Row = Rows[Site.Place.Operation];
      Row.Place.Operation = Site.Place.Operation;
      Row.Place.Kind = Site.Place.Kind;
      Row.Sum += Site.Sum;
    }
  }
  for (const FunctionRow &Called : sumFunctions(threadsOf(Whole))) {
    const model::Function &Fn = Whole.Code.function(Called.Fn);
    if (!model::isMpiCall(Fn) || Called.Sum.Calls == 0)
      continue;
    MpiRow &Row = Rows[model::mpiNameOf(Fn.Symbol)];
    if (Row.Place.Kind != layout::MpiKind::Other)
      continue;
    Row.Name = std::make_shared<std::string>(model::mpiNameOf(Fn.Symbol));
    Row.Place.Operation = *Row.Name;
    Row.Sum.Calls += Called.Sum.Calls;
    Row.Sum.Ns += Called.Sum.TotalNs;
    Row.IsEstimated |= Called.Sum.TotalIsEstimated;
  }
  return rankedRowsOf(Whole.Code, Rows);
}

std::vector<MpiRow> sumMpiSites(const model::Profile &Whole,
                                llvm::ArrayRef<const model::Process *> Ranks) {
  using Key = std::tuple<const char *, uint32_t, uint32_t, uint32_t>;
  auto KeyOf = [](const model::MpiPlace &Place) {
    return Key(Place.Operation.data(), Place.Caller, Place.From, Place.CommSize);
  };
  llvm::DenseMap<Key, MpiRow> Rows;
  llvm::DenseMap<Key, DelaySums> Delays;
  for (const model::Process *One : Ranks) {
    for (const model::MpiSite &Site : One->Mpi.Sites) {
      MpiRow &Row = Rows[KeyOf(Site.Place)];
      Row.Place = Site.Place;
      Row.Sum += Site.Sum;
    }
    for (const model::Delay &Each : One->Mpi.Delays)
      Delays[KeyOf(One->Mpi.Sites[Each.Site].Place)].add(Each);
  }
  for (const auto &[Site, Sums] : Delays)
    Rows[Site].Late = Sums.latecomer();
  return rankedRowsOf(Whole.Code, Rows);
}

Shown<MpiRow> selectMpiRows(std::vector<MpiRow> Rows, const Query &Wanted, model::Names &Names) {
  llvm::erase_if(Rows, [&](const MpiRow &Row) {
    model::FunctionId Caller = Row.Place.Caller;
    return !Wanted.keeps(
        {Row.Place.Operation, Caller == model::Unprobed ? "" : Names.full(Caller)});
  });
  llvm::stable_sort(Rows, [&](const MpiRow &A, const MpiRow &B) {
    if (Wanted.Sort == SortKey::Calls)
      return A.Sum.Calls > B.Sum.Calls;
    if (Wanted.Sort == SortKey::PerCall)
      return A.Sum.Ns / A.Sum.Calls > B.Sum.Ns / B.Sum.Calls;
    return Wanted.Sort == SortKey::Name && A.Place.Operation < B.Place.Operation;
  });
  return Wanted.keepTop(std::move(Rows));
}

MpiKindSums sumMpiKinds(llvm::ArrayRef<const model::Process *> Ranks) {
  MpiKindSums Sums;
  // In the order of layout::MpiKind.
  model::MpiFigures *ByKind[] = {&Sums.PointToPoint, &Sums.Collective, &Sums.PointToPoint,
                                 &Sums.PointToPoint, &Sums.OneSided,   &Sums.File};
  for (const model::Process *One : Ranks)
    for (const model::MpiSite &Site : One->Mpi.Sites)
      *ByKind[static_cast<size_t>(Site.Place.Kind)] += Site.Sum;
  return Sums;
}

MessageMatrix sumMessages(const model::Profile &Whole) {
  std::vector<const model::Process *> Ranks = mpiRanksOf(Whole);
  std::map<std::pair<uint32_t, int32_t>, const model::Process *> ByRank;
  for (const model::Process *One : Ranks)
    if (One->Rank >= 0)
      ByRank[{One->Job, One->Rank}] = One;

  MessageMatrix Matrix;
  std::vector<MatrixCell> Halves;
  for (const model::Process *One : Ranks) {
    for (const model::MpiPeer &Peer : One->Mpi.Peers) {
      auto Other = ByRank.find({One->Job, Peer.Rank});
      bool IsHere = Other != ByRank.end();
      Route Goes = Route::Unknown;
      if (IsHere)
        Goes = Other->second->Host == One->Host ? Route::WithinNode : Route::BetweenNodes;
      if (Peer.Sent.Messages != 0)
        Halves.push_back({One->Rank, Peer.Rank, Peer.Sent, {}, Goes, IsHere});
      if (Peer.Received.Messages != 0)
        Halves.push_back({Peer.Rank, One->Rank, {}, Peer.Received, Goes, IsHere});
      Matrix.Sent += Peer.Sent;
      Matrix.Received += Peer.Received;
      Matrix.SentByRoute[static_cast<size_t>(Goes)] += Peer.Sent;
    }
  }
  auto PairOf = [](const MatrixCell &Cell) { return std::pair(Cell.From, Cell.To); };
  llvm::sort(Halves, [&](const auto &A, const auto &B) { return PairOf(A) < PairOf(B); });
  for (const MatrixCell &Half : Halves) {
    if (!Matrix.Cells.empty() && PairOf(Matrix.Cells.back()) == PairOf(Half))
      merge(Matrix.Cells.back(), Half);
    else
      Matrix.Cells.push_back(Half);
  }
  return Matrix;
}

} // namespace tally::analysis
