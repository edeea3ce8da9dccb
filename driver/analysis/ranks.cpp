// See ranks.h.

#include "driver/analysis/ranks.h"

#include "driver/model/openmp.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::analysis {
namespace {

/// An imbalance is reported only if it exceeds both this share of the time after MPI_Init and this
/// many nanoseconds.
constexpr double NotableShare = 0.05;
constexpr double NotableNs = 1e6;

void addRank(model::Rank &Sum, const model::Rank &One) {
  Sum.WallNs += One.WallNs;
  Sum.MpiNs += One.MpiNs;
  Sum.MpiStartNs += One.MpiStartNs;
  Sum.ActiveNs += One.ActiveNs;
  Sum.WorkNs += One.WorkNs;
  Sum.WaitingNs += One.WaitingNs;
  Sum.UnmeasuredNs += One.UnmeasuredNs;
  Sum.PeakRssBytes += One.PeakRssBytes;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Sum.Calls[Kind] += One.Calls[Kind];
}

double excessOf(const model::Spread &Values) {
  return static_cast<double>(Values.Most) - Values.Mean;
}

struct Job {
  int32_t Size = 0;
  std::vector<int32_t> Ranks; // in order, with repeats
};

std::map<uint32_t, Job> jobsOf(const model::Profile &Whole) {
  std::map<uint32_t, Job> Jobs;
  for (const model::Process &One : Whole.Processes) {
    if (One.Rank < 0)
      continue;
    Job &Its = Jobs[One.Job];
    Its.Size = std::max({Its.Size, One.JobSize, One.Rank + (One.Rank < INT32_MAX ? 1 : 0)});
    Its.Ranks.push_back(One.Rank);
  }
  return Jobs;
}

const model::Rank *findRank(const model::Profile &Whole, int32_t Number) {
  auto Found =
      llvm::find_if(Whole.Ranks, [&](const model::Rank &One) { return One.Number == Number; });
  return Found != Whole.Ranks.end() ? &*Found : nullptr;
}

std::optional<Straggler> findStraggler(const model::Profile &Whole, const Balance &All,
                                       double LeastNs) {
  const model::Rank &Slowest = *findRank(Whole, All.WorkNs.MostRank);
  auto LeadOf = [&](uint64_t Own, uint64_t Sum) {
    return static_cast<double>(Own) -
           (static_cast<double>(Sum - Own) / static_cast<double>(Whole.Ranks.size() - 1));
  };
  double ExtraNs = LeadOf(Slowest.WorkNs, All.Sum.WorkNs);
  double WaitNs = -LeadOf(Slowest.MpiNs - Slowest.MpiStartNs, All.Sum.MpiNs - All.Sum.MpiStartNs);
  // Of ranks that take turns to be late, one is bound to have worked the most.
  double MeanWaitingNs =
      static_cast<double>(All.Sum.WaitingNs) / static_cast<double>(Whole.Ranks.size());
  if (ExtraNs < std::max(LeastNs, MeanWaitingNs / 2) || WaitNs < ExtraNs / 2) {
    constexpr double Most = 0.75;
    const model::Rank *Late = findRank(Whole, All.Late.Rank);
    bool IsClear = static_cast<double>(All.Late.Ns) > Most * static_cast<double>(All.Sum.WaitingNs);
    return All.WaitsMuch && Late && IsClear ? std::optional(Straggler{Late, 0, All.Late.Running})
                                            : std::nullopt;
  }
  Straggler Result{&Slowest, ExtraNs, {}};
  if (All.Late.Rank == Slowest.Number)
    Result.Cause = All.Late.Running;
  // A function that takes this rank far longer than the others is the cause, whenever it runs.
  for (const model::FunctionSpread *Fn : llvm::reverse(All.Uneven))
    if (Fn->SelfNs.MostRank == Slowest.Number && excessOf(Fn->SelfNs) > excessOf(All.WorkNs) / 2)
      Result.Cause = Fn->Fn == All.Late.Running.Callee || Fn->Fn == All.Late.Running.Fn
                         ? All.Late.Running
                         : model::Activity{Fn->Fn};
  return Result;
}

} // namespace

void RankSet::add(int32_t First, int32_t Last) {
  if (!Stretches.empty() && Last <= Stretches.back().second)
    return;
  if (Stretches.empty() || First - 1 > Stretches.back().second)
    Stretches.emplace_back(First, First - 1);
  Count += int64_t{Last} - std::exchange(Stretches.back().second, Last);
}

std::string RankSet::text(size_t MostStretches) const {
  std::string Text;
  for (auto [First, Last] : llvm::ArrayRef(Stretches).take_front(MostStretches))
    Text += (Text.empty() ? "" : ",") + std::to_string(First) +
            (Last > First ? "-" + std::to_string(Last) : "");
  return Stretches.size() > MostStretches ? Text + ",..." : Text;
}

std::string RankSet::phrase() const {
  constexpr size_t FewStretches = 12;
  return (Count == 1 ? "rank " : "ranks ") + text(FewStretches) +
         (Stretches.size() > FewStretches ? " (" + grouped(Count) + " in all)" : "");
}

uint64_t jobSizeOf(const model::Profile &Whole) {
  int32_t Size = 0;
  for (const auto &[Number, One] : jobsOf(Whole))
    Size = std::max(Size, One.Size);
  return Size;
}

RankSet missingRanks(const model::Profile &Whole) {
  std::vector<std::pair<int32_t, int32_t>> Gaps;
  for (auto &[Number, One] : jobsOf(Whole)) {
    if (Number == 0)
      continue;
    One.Ranks.push_back(One.Size);
    int32_t Previous = -1;
    for (int32_t Rank : One.Ranks) {
      if (Rank - 1 > Previous)
        Gaps.emplace_back(Previous + 1, Rank - 1);
      Previous = Rank;
    }
  }
  llvm::sort(Gaps);
  RankSet Missing;
  for (auto [First, Last] : Gaps)
    Missing.add(First, Last);
  return Missing;
}

std::vector<std::string> notesOnJobs(const model::Profile &Whole) {
  std::vector<std::string> Notes;
  if (RankSet Missing = missingRanks(Whole); Missing.size() != 0)
    Notes.push_back("Missing: " + Missing.phrase() + " of " + grouped(jobSizeOf(Whole)) +
                    ". A rank leaves no profile here if it never started, was built without Tally "
                    "or wrote to another folder.");
  if (size_t Jobs = jobsOf(Whole).size(); Jobs > 1)
    Notes.push_back("The ranks of " + grouped(Jobs) + " jobs are added up by their numbers.");
  RankSet Spawned;
  for (const model::Process &One : Whole.Processes)
    if (One.Mpi.FirstRank != 0 && One.Rank >= 0)
      Spawned.add(One.Rank);
  if (Spawned.size() != 0)
    Notes.push_back("MPI_Comm_spawn started " + Spawned.phrase() +
                    ". Spawned ranks are numbered on from those before them.");
  return Notes;
}

std::vector<NodeRow> sumNodes(const model::Profile &Whole) {
  RowsBy<llvm::StringRef, NodeRow> Rows;
  for (const model::Rank &One : Whole.Ranks) {
    llvm::StringRef Host = Whole.Processes[One.LastProcess].Host;
    NodeRow &Row = Rows[Host];
    Row.Host = Host;
    Row.Ranks.add(One.Number);
    addRank(Row.Sum, One);
  }
  return Rows.take();
}

Balance balanceOf(const model::Profile &Whole) {
  Balance All;
  All.IsTimed = true;
  for (const model::Rank &One : Whole.Ranks) {
    addRank(All.Sum, One);
    All.OutsideMpiNs += model::spreadOf(outsideMpiNs(One), One.Number);
    All.WorkNs += model::spreadOf(One.WorkNs, One.Number);
    All.MpiNs += model::spreadOf(One.MpiNs, One.Number);
    All.IsTimed &= Whole.Processes[One.LastProcess].Mode != layout::Timing::Off;
  }
  if (Whole.Ranks.size() < 2 || !All.IsTimed)
    return All;

  double LeastNs = std::max(NotableNs, NotableShare * static_cast<double>(All.Sum.ActiveNs) /
                                           static_cast<double>(Whole.Ranks.size()));
  for (const model::FunctionSpread &One : Whole.Spreads)
    if (excessOf(One.SelfNs) >= LeastNs && One.Fn != model::Unprobed &&
        !model::isMpiCall(Whole.Code.function(One.Fn)) &&
        !model::isOfOpenMpRuntime(Whole.Code.function(One.Fn)))
      All.Uneven.push_back(&One);
  llvm::sort(All.Uneven, [](const model::FunctionSpread *A, const model::FunctionSpread *B) {
    return std::pair(excessOf(B->SelfNs), A->Fn) < std::pair(excessOf(A->SelfNs), B->Fn);
  });
  DelaySums Delays;
  for (const model::Process &One : Whole.Processes)
    for (const model::Delay &Each : One.Mpi.Delays)
      Delays.add(Each);
  All.Late = Delays.latecomer();
  All.WaitsMuch =
      static_cast<double>(All.Sum.WaitingNs) >= LeastNs * static_cast<double>(Whole.Ranks.size());
  All.WaitedFor = findStraggler(Whole, All, LeastNs);
  return All;
}

const model::FunctionSpread *spreadOf(const model::Profile &Whole, model::FunctionId Fn) {
  auto Found = llvm::partition_point(Whole.Spreads,
                                     [&](const model::FunctionSpread &One) { return One.Fn < Fn; });
  return Found != Whole.Spreads.end() && Found->Fn == Fn ? &*Found : nullptr;
}

} // namespace tally::analysis
