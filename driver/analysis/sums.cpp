// Each sum is one pass over the threads in scope, and costs nothing for those outside it.

#include "driver/analysis/sums.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace tally::analysis {
namespace {

using model::FunctionId;

/// The function that made a call. Inside a region, that is the function around the region.
FunctionId makerOf(const model::Thread &Thread, const model::Call &Call) {
  return Call.Host != model::Unprobed ? Call.Host : Thread.Paths[Call.Caller].Fn;
}

/// The root's row is [unprobed]. An untimed thread leaves it out, unless it has CPU time,
/// allocations or values.
size_t firstShownPath(const model::Thread &Thread) {
  const model::Figures &Root = Thread.Paths.front().Own;
  return Thread.IsTimed || Root.Cpu.Ns != 0 || Root.Heap.Allocations != 0 || !Root.Values.empty()
             ? 0
             : 1;
}

llvm::ArrayRef<model::Path> shownPaths(const model::Thread &Thread) {
  return llvm::ArrayRef<model::Path>(Thread.Paths).drop_front(firstShownPath(Thread));
}

void addTo(Target &Sum, const Target &More) {
  Sum.Calls += More.Calls;
  Sum.TotalNs += More.TotalNs;
  Sum.TotalCpuNs += More.TotalCpuNs;
  Sum.TimeIsEstimated |= More.TimeIsEstimated;
}

/// Sorts by calls, adding up the entries for one function.
void mergeTargets(std::vector<Target> &Targets) {
  llvm::sort(Targets, [](const Target &A, const Target &B) { return A.Fn < B.Fn; });
  size_t Last = 0;
  for (const Target &Next : llvm::drop_begin(Targets)) {
    if (Next.Fn == Targets[Last].Fn)
      addTo(Targets[Last], Next);
    else
      Targets[++Last] = Next;
  }
  Targets.resize(Last + 1);
  llvm::sort(Targets, [](const Target &A, const Target &B) {
    return std::tie(B.Calls, A.Fn) < std::tie(A.Calls, B.Fn);
  });
}

std::vector<SiteRow> sumBySite(Threads Scope, bool Callbacks) {
  RowsBy<std::tuple<FunctionId, model::SiteId, unsigned>, SiteRow> Rows;
  for (const model::Thread *Thread : Scope) {
    for (const model::Call &Call : Thread->Calls) {
      if ((Call.Kind == CallKind::Callback) != Callbacks || Call.EntersRegion)
        continue;
      FunctionId Caller = makerOf(*Thread, Call);
      FunctionId Callee = Thread->Paths[Call.Callee].Fn;
      SiteRow &Row = Rows[{Caller, Call.From, static_cast<unsigned>(Call.Kind)}];
      Row.Caller = Caller;
      Row.From = Call.From;
      Row.Kind = Call.Kind;
      Row.Calls += Call.Calls;
      if (Row.Targets.empty() || Row.Targets.back().Fn != Callee)
        Row.Targets.push_back({Callee, 0});
      addTo(Row.Targets.back(),
            {Callee, Call.Calls, Call.TotalNs, Call.TotalCpuNs, Call.TimeIsEstimated});
    }
  }
  std::vector<SiteRow> Sites = Rows.take();
  for (SiteRow &Row : Sites)
    mergeTargets(Row.Targets);
  llvm::sort(Sites, [](const SiteRow &A, const SiteRow &B) {
    return std::tie(B.Calls, A.From, A.Caller, A.Kind) <
           std::tie(A.Calls, B.From, B.Caller, B.Kind);
  });
  return Sites;
}

/// A cut path has no parent, so its callers share its time by their numbers of calls.
model::Figures figuresOf(const model::Call &Call, const model::Path &Callee) {
  model::Figures Result;
  Result.Calls = Call.Calls;
  if (Callee.IsCut && Callee.Own.Calls != 0) {
    auto Scaled = [&](uint64_t Ns) {
      return static_cast<uint64_t>(static_cast<__uint128_t>(Ns) * Call.Calls / Callee.Own.Calls);
    };
    Result.SelfNs = Scaled(Callee.Own.SelfNs);
    Result.TotalNs = Scaled(Callee.FunctionTotalNs);
    Result.Cpu.Ns = Scaled(Callee.Own.Cpu.Ns);
    Result.Cpu.TotalNs = Scaled(model::shareOfFunction(Callee).Cpu.TotalNs);
    Result.SelfIsEstimated = Result.TotalIsEstimated = true;
  }
  return Result;
}

/// Light probes may have told a path's count on some threads only.
void hidePartialCounts(std::vector<model::Path> &Paths) {
  for (model::Path &Path : llvm::drop_begin(Paths))
    if (Path.Own.HasLightCount && Paths[Path.Parent].Own.LacksCountsBelow) {
      Path.Own.Calls = Path.Own.ChildCalls = 0;
      Path.Own.LacksCount = Path.Own.LacksCountsBelow = true;
    }
}

} // namespace

std::vector<const model::Thread *> threadsOf(const model::Profile &Whole) {
  std::vector<const model::Thread *> All;
  for (size_t Index = 0; Index < Whole.Processes.size(); ++Index) {
    // Paths are then met in the same order as if none had been pooled.
    for (const model::Pool &One : Whole.Pools)
      if (One.FirstProcess == Index)
        All.push_back(&One.Sum);
    llvm::append_range(All, llvm::make_pointer_range(Whole.Processes[Index].Threads));
  }
  return All;
}

size_t threadRecordsOf(const model::Profile &Whole) {
  return threadsOf(Whole).size() - Whole.Pools.size();
}

uint64_t threadCountOf(Threads Scope) {
  uint64_t Count = 0;
  for (const model::Thread *Thread : Scope)
    Count += Thread->Members;
  return Count;
}

uint64_t longestWallNsOf(const model::Profile &Whole) {
  uint64_t Longest = 0;
  for (const model::Process &One : Whole.Processes)
    Longest = std::max(Longest, One.WallNs);
  return Longest;
}

uint64_t wallNsOf(Threads Scope) {
  uint64_t Sum = 0;
  for (const model::Thread *Thread : Scope)
    Sum += Thread->IsTimed ? Thread->WallNs : 0;
  return Sum;
}

uint64_t overheadNsOf(Threads Scope) {
  uint64_t Sum = 0;
  for (const model::Thread *Thread : Scope)
    Sum += Thread->IsTimed ? Thread->OverheadNs : 0;
  return Sum;
}

bool anyIsTimed(Threads Scope) {
  return llvm::any_of(Scope, [](const model::Thread *Thread) { return Thread->IsTimed; });
}

model::ThreadTimes timesOf(Threads Scope) {
  model::ThreadTimes Sum;
  for (const model::Thread *Thread : Scope)
    Sum += Thread->Times;
  return Sum;
}

bool lackedCores(const model::ThreadTimes &Sums) {
  constexpr uint64_t LeastCpuPerWait = 10;
  constexpr uint64_t LongestHarmlessNs = 20'000'000;
  return Sums.RunnableNs > std::max(Sums.CpuNs / LeastCpuPerWait, LongestHarmlessNs);
}

uint64_t longestStopOf(const model::Profile &Whole) {
  uint64_t Longest = 0;
  for (const model::Process &One : Whole.Processes)
    Longest = std::max(Longest, One.Samples.StoppedNs);
  return Longest;
}

bool hasCounts(const model::Profile &Whole) {
  auto IsProbed = [](const model::Process &One) {
    return (One.Samples.Flags & layout::WasPreloaded) == 0;
  };
  return Whole.Processes.empty() || llvm::any_of(Whole.Processes, IsProbed) ||
         callsOf(threadsOf(Whole)) != 0;
}

uint64_t callsOf(Threads Scope) {
  uint64_t Calls = 0;
  for (const model::Thread *Thread : Scope)
    for (const model::Path &Path : shownPaths(*Thread))
      Calls += Path.Own.Calls;
  return Calls;
}

KindCounts sumKinds(Threads Scope) {
  KindCounts Counts = {};
  for (const model::Thread *Thread : Scope)
    for (const model::Call &Call : Thread->Calls)
      if (Call.Kind != CallKind::Callback)
        Counts[static_cast<size_t>(Call.Kind)] += Call.Calls;
  return Counts;
}

uint64_t totalOf(const KindCounts &Counts) {
  return std::accumulate(Counts.begin(), Counts.end(), uint64_t{0});
}

std::vector<FunctionRow> sumFunctions(Threads Scope) {
  RowsBy<FunctionId, FunctionRow> Rows;
  for (const model::Thread *Thread : Scope) {
    for (const model::Path &Path : shownPaths(*Thread)) {
      FunctionRow &Row = Rows[Path.Fn];
      Row.Fn = Path.Fn;
      Row.Sum += model::shareOfFunction(Path);
    }
    for (const model::Call &Call : Thread->Calls) {
      if (Call.Kind == CallKind::Callback)
        continue;
      FunctionRow &Row = Rows[makerOf(*Thread, Call)];
      Row.Fn = makerOf(*Thread, Call);
      Row.Made[static_cast<size_t>(Call.Kind)] += Call.Calls;
    }
  }
  std::vector<FunctionRow> Sums = Rows.take();
  // Where paths are shared, totals are estimated apart from self times, which are the surer.
  for (FunctionRow &Row : Sums) {
    Row.Sum.TotalNs = std::max(Row.Sum.TotalNs, Row.Sum.SelfNs);
    Row.Sum.Cpu.TotalNs = std::max(Row.Sum.Cpu.TotalNs, Row.Sum.Cpu.Ns);
  }
  return Sums;
}

Target SiteRow::sum() const {
  Target Sum = {};
  for (const Target &One : Targets)
    addTo(Sum, One);
  return Sum;
}

std::vector<SiteRow> sumSites(Threads Scope) { return sumBySite(Scope, false); }
std::vector<SiteRow> sumCallbacks(Threads Scope) { return sumBySite(Scope, true); }

std::vector<TargetRow> targetsOf(llvm::ArrayRef<SiteRow> Sites) {
  std::vector<TargetRow> Rows;
  for (const SiteRow &Site : Sites)
    for (const Target &To : Site.Targets)
      Rows.push_back({Site.Caller, Site.From, Site.Kind, To, Site.Targets.size()});
  return Rows;
}

std::vector<Neighbourhood> sumNeighbours(Threads Scope, llvm::ArrayRef<FunctionId> Centres) {
  using Total = Neighbour::Total;
  llvm::DenseSet<FunctionId> IsCentre(Centres.begin(), Centres.end());
  llvm::DenseMap<FunctionId, RowsBy<FunctionId, Neighbour>> Callers;
  llvm::DenseMap<FunctionId, RowsBy<FunctionId, Neighbour>> Callees;
  auto Add = [&](FunctionId Caller, FunctionId Callee, const model::Figures &More, uint32_t Kinds,
                 Total Has) {
    for (auto [Side, Centre, Other] :
         {std::tuple(&Callers, Callee, Caller), std::tuple(&Callees, Caller, Callee)}) {
      if (!IsCentre.contains(Centre))
        continue;
      Neighbour &Row = (*Side)[Centre][Other];
      Row.Fn = Other;
      Row.Sum += More;
      Row.Kinds |= Kinds;
      Row.Has = std::max(Row.Has, Has);
    }
  };
  for (const model::Thread *Thread : Scope) {
    const std::vector<model::Path> &Paths = Thread->Paths;
    for (const model::Call &Call : Thread->Calls) {
      const model::Path &Callee = Paths[Call.Callee];
      FunctionId Caller = Paths[Call.Caller].Fn;
      Total Has = Callee.IsPathless && Caller != Callee.Fn ? Total::Lacking : Total::FurtherUp;
      // A shared path is a recursion if its total counts further out.
      if (Callee.IsCut && Callee.FunctionTotalNs >= Callee.Own.SelfNs)
        Has = Total::Own;
      Add(Caller, Callee.Fn, figuresOf(Call, Callee),
          Call.EntersRegion ? 0 : 1U << static_cast<unsigned>(Call.Kind), Has);
    }
    for (const model::Path &Path : llvm::drop_begin(Paths)) {
      model::Figures Times = model::shareOfFunction(Path);
      Times.Calls = 0;
      if (!Path.IsCut && !Path.IsPathless)
        Add(Paths[Path.Parent].Fn, Path.Fn, Times, 0,
            Path.IsRecursive ? Total::FurtherUp : Total::Own);
    }
  }

  std::vector<Neighbourhood> Result;
  for (const FunctionRow &Row : sumFunctions(Scope))
    if (IsCentre.contains(Row.Fn))
      Result.push_back({Row, Callers[Row.Fn].take(), Callees[Row.Fn].take()});
  llvm::sort(Result, [](const Neighbourhood &A, const Neighbourhood &B) {
    return std::tie(B.Centre.Sum.TotalNs, A.Centre.Fn) <
           std::tie(A.Centre.Sum.TotalNs, B.Centre.Fn);
  });
  return Result;
}

std::vector<model::Path> sumPaths(Threads Scope, bool KeepsPathless) {
  std::vector<model::Path> Merged(1);
  llvm::DenseMap<std::tuple<model::PathId, FunctionId, unsigned>, model::PathId> Children;
  for (const model::Thread *Thread : Scope) {
    std::vector<model::PathId> Ids(Thread->Paths.size());
    for (size_t Id = firstShownPath(*Thread); Id < Ids.size(); ++Id) {
      const model::Path &Path = Thread->Paths[Id];
      if (Path.IsPathless && (!KeepsPathless || Path.Own.Calls == 0))
        continue;
      model::PathId Parent = Ids[Path.Parent];
      bool IsCut = Path.IsCut || Path.IsPathless;
      auto [Entry, IsNew] = Children.try_emplace({Parent, Path.Fn, IsCut}, Merged.size());
      if (IsNew)
        Merged.push_back({Path.Fn, Parent, {}, 0, Path.IsRecursive, IsCut, Path.IsFolded});
      Merged[Entry->second].Own += Path.Own;
      Merged[Entry->second].FunctionTotalNs += Path.FunctionTotalNs;
      Ids[Id] = Id == 0 ? 0 : Entry->second;
    }
  }
  if (!KeepsPathless)
    hidePartialCounts(Merged);
  return Merged;
}

} // namespace tally::analysis
