// See rank_sums.h.

#include "driver/reader/rank_sums.h"

#include "driver/model/openmp.h"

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

/// The part of the time between two moments of its life that a process's figures cover.
uint64_t coveredNs(const model::Process &One, uint64_t WallNs, uint64_t FromNs, uint64_t ToNs) {
  FromNs = std::max(FromNs, One.Covers.FromNs);
  ToNs = std::min(ToNs, One.Covers.FromNs + WallNs);
  return ToNs - std::min(FromNs, ToNs);
}

} // namespace

RankSums::Share &RankSums::shareOf(model::FunctionId Fn) {
  if (Fn >= Shares.size())
    Shares.resize(Fn + 1);
  Share &Found = Shares[Fn];
  if (Found.Does == Role::Unknown) {
    const model::Function &Known = Whole.Code.function(Fn);
    Found.Does = Role::Other;
    if (model::isMpiCall(Known)) {
      std::string Name = model::mpiNameOf(Known.Symbol);
      Found.Does = Name == "MPI_Finalize" ? Role::MpiEnd : Role::Mpi;
      if (Name == "MPI_Init" || Name == "MPI_Init_thread")
        Found.Does = Role::MpiStart;
      // Reading the clock is the program's own work.
      if (Name == "MPI_Wtime")
        Found.Does = Role::Other;
    }
  }
  if (!std::exchange(Found.IsCalled, true))
    Called.push_back(Fn);
  return Found;
}

RankSums::TimeByRole RankSums::addThread(const model::Thread &One) {
  TimeByRole Ns;
  std::vector<Role> Within(One.Paths.size(), Role::Other);
  std::vector<model::FunctionId> Owners(One.Paths.size(), model::Unprobed);
  for (size_t Id = One.IsTimed ? 0 : 1; Id < One.Paths.size(); ++Id) {
    const model::Path &Part = One.Paths[Id];
    // What samples saw inside MPI or OpenMP is that call's own time, and no cause of imbalance.
    bool IsInside = model::isOnlySampled(Part.Own) &&
                    model::isInsideRuntime(Whole.Code.function(Owners[Part.Parent]),
                                           Whole.Code.function(Part.Fn));
    Owners[Id] = IsInside ? Owners[Part.Parent] : Part.Fn;
    Share &Sum = shareOf(Owners[Id]);
    Sum.SelfNs += Part.Own.SelfNs;
    Sum.CpuNs += Part.Own.Cpu.Ns;
    if (!IsInside) {
      Sum.TotalNs += Part.FunctionTotalNs;
      Sum.Calls += Part.Own.Calls;
      Sum.LacksCount |= Part.Own.LacksCount;
      Sum.SelfIsEstimated |= Part.Own.SelfIsEstimated;
      Sum.TotalIsEstimated |= Part.Own.TotalIsEstimated && !Part.IsRecursive;
    }
    // Where only samples saw a call of MPI, its wrapper has the exact time.
    Role Own = model::isOnlySampled(Part.Own) ? Role::Other : Sum.Does;
    Within[Id] = Within[Part.Parent] == Role::Other ? Own : Within[Part.Parent];
    Ns.Start += Within[Id] == Role::MpiStart ? Part.Own.SelfNs : 0;
    Ns.Calls += Within[Id] == Role::Mpi ? Part.Own.SelfNs : 0;
    Ns.End += Within[Id] == Role::MpiEnd ? Part.Own.SelfNs : 0;
  }
  for (const model::Call &Made : One.Calls)
    if (Made.Kind != CallKind::Callback)
      Whole.Ranks.back().Calls[static_cast<size_t>(Made.Kind)] += Made.Calls;
  return Ns;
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
  TimeByRole Most;
  llvm::DenseMap<uint64_t, uint64_t> UnprobedNs;
  for (const model::WrappedMpiTime &Time : One.Mpi.WrappedTimes) {
    UnprobedNs[Time.Thread] += Time.UnprobedNs;
    // The paths lack the time for which a thread was stalled in MPI.
    Most.Calls = std::max(Most.Calls, Time.Ns);
  }
  for (const model::Thread &Member : One.Threads) {
    if (model::isMpiHelper(One, Member))
      continue;
    TimeByRole Own = addThread(Member);
    Most = {std::max(Most.Start, Own.Start),
            std::max(Most.Calls, Own.Calls + UnprobedNs.lookup(Member.Index)),
            std::max(Most.End, Own.End)};
  }
  uint64_t ActiveNs = WallNs - std::min(Most.Start + Most.End, WallNs);
  if (const std::optional<model::MpiLife> &Life = One.Mpi.Life) {
    Most.Start = std::max(Most.Start, coveredNs(One, WallNs, Life->InitStartNs, Life->InitEndNs));
    Most.End =
        std::max(Most.End, coveredNs(One, WallNs, Life->FinalizeStartNs, Life->FinalizeEndNs));
    ActiveNs = coveredNs(One, WallNs, Life->InitEndNs, Life->FinalizeStartNs);
    // What ran under this rank before exec was its start-up.
    if (Whole.Processes.size() == 1 || !Whole.Processes.end()[-2].Mpi.Life)
      Sum.ActiveNs = Sum.WorkNs = 0;
  }
  Sum.MpiStartNs += std::min(Most.Start, WallNs);
  Sum.MpiNs += std::min(Most.Start + Most.Calls + Most.End, WallNs);
  Sum.ActiveNs += ActiveNs;
  Sum.WorkNs += ActiveNs - std::min(Most.Calls, ActiveNs);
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
