// See rank_sums.h.

#include "driver/reader/rank_sums.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace tally::reader {
namespace {

void addSpreads(model::FunctionSpread &Sum, const model::FunctionSpread &More) {
  Sum.CallingRanks += More.CallingRanks;
  Sum.SelfNs += More.SelfNs;
  Sum.TotalNs += More.TotalNs;
  Sum.Calls += More.Calls;
  Sum.CpuNs += More.CpuNs;
  Sum.LacksCount |= More.LacksCount;
  Sum.SelfIsEstimated |= More.SelfIsEstimated;
  Sum.TotalIsEstimated |= More.TotalIsEstimated;
}

bool startsMpi(llvm::StringRef Symbol) {
  Symbol.consume_front("P");
  Symbol = Symbol.rtrim('_');
  Symbol.consume_back("_f08");
  return Symbol.equals_insensitive("MPI_Init") || Symbol.equals_insensitive("MPI_Init_thread");
}

} // namespace

RankSums::Share &RankSums::shareOf(model::FunctionId Fn) {
  if (Fn >= Shares.size())
    Shares.resize(Fn + 1);
  Share &Found = Shares[Fn];
  if (Found.Does == Role::Unknown) {
    const model::Function &Known = Whole.Code.function(Fn);
    Found.Does = Role::Other;
    if (model::isMpiCall(Known))
      Found.Does = startsMpi(Known.Symbol) ? Role::MpiStart : Role::Mpi;
  }
  if (!std::exchange(Found.IsCalled, true))
    Called.push_back(Fn);
  return Found;
}

std::pair<uint64_t, uint64_t> RankSums::addThread(const model::Thread &One) {
  uint64_t MpiNs = 0;
  uint64_t StartNs = 0;
  std::vector<Role> Within(One.Paths.size(), Role::Other);
  for (size_t Id = One.IsTimed ? 0 : 1; Id < One.Paths.size(); ++Id) {
    const model::Path &Part = One.Paths[Id];
    Share &Sum = shareOf(Part.Fn);
    Sum.SelfNs += Part.Own.SelfNs;
    Sum.TotalNs += Part.FunctionTotalNs;
    Sum.Calls += Part.Own.Calls;
    Sum.CpuNs += Part.Own.Cpu.Ns;
    Sum.LacksCount |= Part.Own.LacksCount;
    Sum.SelfIsEstimated |= Part.Own.SelfIsEstimated;
    Sum.TotalIsEstimated |= Part.Own.TotalIsEstimated && !Part.IsRecursive;
    Within[Id] = Within[Part.Parent] == Role::Other ? Sum.Does : Within[Part.Parent];
    MpiNs += Within[Id] != Role::Other ? Part.Own.SelfNs : 0;
    StartNs += Within[Id] == Role::MpiStart ? Part.Own.SelfNs : 0;
  }
  for (const model::Call &Made : One.Calls)
    if (Made.Kind != CallKind::Callback)
      Whole.Ranks.back().Calls[static_cast<size_t>(Made.Kind)] += Made.Calls;
  return {MpiNs, StartNs};
}

void RankSums::addLast() {
  const model::Process &One = Whole.Processes.back();
  if (One.Rank < 0)
    return;
  if (Whole.Ranks.empty() || Whole.Ranks.back().Number != One.Rank) {
    closeRank();
    Whole.Ranks.push_back({One.Rank});
  }
  model::Rank &Sum = Whole.Ranks.back();
  Sum.LastProcess = Whole.Processes.size() - 1;
  uint64_t WallNs = One.WallNs - std::min(One.PausedNs, One.WallNs);
  Sum.WallNs += WallNs;
  Sum.PeakRssBytes = std::max(Sum.PeakRssBytes, One.Resident.PeakRssBytes);
  uint64_t StartNs = 0;
  uint64_t LaterNs = 0;
  llvm::DenseMap<uint64_t, uint64_t> UnprobedNs;
  for (auto [Index, Ns] : One.Mpi.UnprobedTimes)
    UnprobedNs[Index] += Ns;
  for (const model::Thread &Member : One.Threads) {
    auto [InMpi, InStart] = addThread(Member);
    StartNs = std::max(StartNs, InStart);
    LaterNs = std::max(LaterNs, InMpi - InStart + UnprobedNs.lookup(Member.Index));
  }
  Sum.MpiStartNs += std::min(StartNs, WallNs);
  Sum.MpiNs += std::min(StartNs + LaterNs, WallNs);
}

void RankSums::closeRank() {
  if (Whole.Ranks.empty())
    return;
  int32_t Number = Whole.Ranks.back().Number;
  // Each host may have its own copy of a program, in a folder of its own.
  llvm::StringRef Name =
      llvm::sys::path::filename(Whole.Processes[Whole.Ranks.back().LastProcess].Executable);
  uint32_t Program = Programs.try_emplace(Name, Programs.size()).first->second;
  RanksOfProgram.resize(Programs.size());
  for (model::FunctionId Fn : Called) {
    auto [Entry, IsNew] = RowIndices.try_emplace({Program, Fn}, Rows.size());
    Row &Sum = IsNew ? Rows.emplace_back(Row{{Fn}, Program}) : Rows[Entry->second];
    Share &One = Shares[Fn];
    addSpreads(Sum.Figures,
               {Fn, 1, model::spreadOf(One.SelfNs, Number), model::spreadOf(One.TotalNs, Number),
                model::spreadOf(One.Calls, Number), model::spreadOf(One.CpuNs, Number),
                One.SelfIsEstimated, One.TotalIsEstimated, One.LacksCount});
    Sum.LeadingCallers += Sum.LeadingCallers == RanksOfProgram[Program].size() ? 1 : 0;
    One = {0, 0, 0, false, false, false, One.Does};
  }
  Called.clear();
  RanksOfProgram[Program].push_back(Number);
}

void RankSums::finish() {
  closeRank();
  llvm::sort(Rows, [](const Row &A, const Row &B) {
    return std::tie(A.Figures.Fn, A.Program) < std::tie(B.Figures.Fn, B.Program);
  });
  for (const Row &One : Rows) {
    if (Whole.Spreads.empty() || Whole.Spreads.back().Fn != One.Figures.Fn)
      Whole.Spreads.push_back({One.Figures.Fn});
    addSpreads(Whole.Spreads.back(), One.Figures);
    const std::vector<int32_t> &Peers = RanksOfProgram[One.Program];
    if (One.Figures.CallingRanks == Peers.size())
      continue;
    model::Spread Zeros =
        model::spreadOf(0, Peers[One.LeadingCallers], Peers.size() - One.Figures.CallingRanks);
    addSpreads(Whole.Spreads.back(), {One.Figures.Fn, 0, Zeros, Zeros, Zeros, Zeros});
  }
}

} // namespace tally::reader
