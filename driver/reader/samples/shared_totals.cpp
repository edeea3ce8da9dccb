// See shared_totals.h.

#include "driver/reader/samples/shared_totals.h"

#include "driver/reader/samples/shares.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace tally::reader {
namespace {

using model::Path;

uint64_t times(uint64_t Ns, double Factor) {
  return static_cast<uint64_t>(std::clamp(static_cast<double>(Ns) * Factor, 0.0, 0x1p62));
}

struct WallTime {
  static uint64_t self(const Path &Part) { return Part.Own.SelfNs; }
  static uint64_t inFunction(const Path &Part) { return Part.FunctionTotalNs; }
  static void scale(Path &Part, double Factor, const Path *Parent) {
    model::Figures &Own = Part.Own;
    uint64_t MostNs = Parent ? Parent->Own.TotalNs : UINT64_MAX;
    uint64_t LeastNs = std::min(Part.FunctionTotalNs, Own.SelfNs);
    Own.TotalNs = std::max(std::min(times(Own.TotalNs, Factor), MostNs), Own.SelfNs);
    Part.FunctionTotalNs =
        std::min(std::max(times(Part.FunctionTotalNs, Factor), LeastNs), Own.TotalNs);
  }
};

struct CpuTime {
  static uint64_t self(const Path &Part) { return Part.Own.Cpu.Ns; }
  static uint64_t inFunction(const Path &Part) { return model::shareOfFunction(Part).Cpu.TotalNs; }
  static void scale(Path &Part, double Factor, const Path *Parent) {
    model::CpuFigures &Cpu = Part.Own.Cpu;
    uint64_t MostNs = std::min(Parent ? Parent->Own.Cpu.TotalNs : UINT64_MAX, Part.Own.TotalNs);
    Cpu.TotalNs = std::max(std::min(times(Cpu.TotalNs, Factor), MostNs), Cpu.Ns);
  }
};

/// What the runtime knows of one of the model's paths.
struct Origin {
  const layout::Function *Fn = nullptr; // null if only samples saw it
  bool IsEstimated = false;             // its total may be wrong
};

/// The parts of one function's total.
struct Total {
  uint64_t Ns = 0;
  uint64_t CertainNs = 0; // the self times of certain paths at or below its own
  uint64_t EstimatedNs = 0;
};
using Totals = llvm::DenseMap<const layout::Function *, Total>;
using Functions = llvm::SmallSetVector<const layout::Function *, 2>;
using Graph = llvm::DenseMap<const layout::Function *, Functions>;

/// Fn comes first. It is empty if there are too many to follow, as in an interpreter.
Functions reachedFrom(const layout::Function *Fn, const Graph &Steps) {
  constexpr size_t MostToFollow = 128;
  Functions Found;
  Found.insert(Fn);
  for (size_t At = 0; At < Found.size(); ++At) {
    auto Next = Steps.find(Found[At]);
    if (Next == Steps.end())
      continue;
    if (Found.size() + Next->second.size() > MostToFollow)
      return {};
    Found.insert(Next->second.begin(), Next->second.end());
  }
  return Found;
}

class Corrector {
public:
  Corrector(const ThreadFigures<std::vector> &Figures, const SharedTime &Seen,
            llvm::ArrayRef<model::PathId> Ids, std::vector<Path> &Paths)
      : Seen(Seen), Paths(Paths), Origins(Paths.size()), IsUncertain(findUncertainPaths(Paths)) {
    for (size_t Id = 1; Id < Ids.size(); ++Id)
      if (const layout::Function *Fn = Figures.Functions[Id]; !Figures.Paths[Id].IsUnused)
        Origins[Ids[Id]] = {Fn, Figures.Paths[Id].CallsShared && isFoundOnStacks(Fn)};
    for (const CallFigures &Call : Figures.Calls) {
      const layout::Function *Caller = Figures.Functions[Call.Caller];
      const layout::Function *Callee = Figures.Functions[Call.Callee];
      Callers[Callee].insert(Caller);
      if (isTailCall(Call, Caller)) {
        TailCallees[Caller].insert(Callee);
        TailCallers[Callee].insert(Caller);
      }
    }
  }

  /// Trust is how far to go from the old estimates to what the stacks say.
  template <typename Time> void correct(double Trust) {
    Totals Sums;
    llvm::DenseMap<const layout::Function *, double> Changes;
    Amounts CertainNs(Paths.size());
    uint64_t UncertainNs = 0;
    for (size_t Id = Paths.size(); Id-- > 1;) {
      const Path &Part = Paths[Id];
      (IsUncertain[Id] ? UncertainNs : CertainNs[Id]) += Time::self(Part);
      CertainNs[Part.Parent] += CertainNs[Id];
      Total &Sum = Sums[Origins[Id].Fn];
      Sum.Ns += Time::inFunction(Part);
      Sum.CertainNs += Part.IsRecursive ? 0 : CertainNs[Id];
      Sum.EstimatedNs += Origins[Id].IsEstimated ? Time::inFunction(Part) : 0;
    }
    for (size_t Id = 1; Id < Paths.size(); ++Id) {
      const layout::Function *Fn = Origins[Id].Fn;
      const Total &Sum = Sums[Fn];
      if (!Origins[Id].IsEstimated || Sum.EstimatedNs == 0)
        continue;
      auto [Entry, IsNew] = Changes.try_emplace(Fn);
      if (IsNew) {
        uint64_t LeastNs = Sum.CertainNs + onStack(Fn->LoadedAt, UncertainNs);
        uint64_t MostNs = LeastNs + afterTailCalls(Fn, Sums, UncertainNs);
        Entry->second =
            static_cast<double>(std::clamp(Sum.Ns, LeastNs, MostNs)) - static_cast<double>(Sum.Ns);
      }
      double Change = Entry->second;
      model::PathId Parent = Paths[Id].Parent;
      Time::scale(Paths[Id], 1 + (Trust * Change / static_cast<double>(Sum.EstimatedNs)),
                  Parent != 0 ? &Paths[Parent] : nullptr);
    }
  }

private:
  uint64_t onStack(uint64_t Key, uint64_t UncertainNs) const {
    return scaled(UncertainNs, Seen.OnStackNs.lookup(Key), Seen.WalkedNs);
  }

  /// A function that has left by a tail call is on the path, but not on the stack. That has one of
  /// its callers right above what it has led to. Returns the most time for which that may be so.
  uint64_t afterTailCalls(const layout::Function *Fn, const Totals &Sums, uint64_t UncertainNs) {
    constexpr size_t MostPairs = 1024;
    Functions Below = reachedFrom(Fn, TailCallees);
    if (Below.size() <= 1)
      return Below.empty() ? UncertainNs : 0;
    Functions Above;
    for (const layout::Function *Gone : reachedFrom(Fn, TailCallers))
      Above.insert(Callers[Gone].begin(), Callers[Gone].end());
    bool HasPairs = !Above.empty() && Above.size() * Below.size() <= MostPairs &&
                    llvm::all_of(Above, isFoundOnStacks);
    uint64_t Ns = 0;
    for (const layout::Function *Callee : llvm::drop_begin(Below)) {
      if (!isFoundOnStacks(Callee))
        Ns += Sums.lookup(Callee).Ns;
      else if (!HasPairs)
        Ns += onStack(Callee->LoadedAt, UncertainNs);
      else
        for (const layout::Function *Caller : Above)
          Ns += onStack(layout::keyOfCall(Caller->LoadedAt, Callee->LoadedAt), UncertainNs);
    }
    return std::min(Ns, UncertainNs);
  }

  static bool isFoundOnStacks(const layout::Function *Fn) {
    return Fn && Fn->LoadedAt != 0 && Fn->LoadedAt <= INT64_MAX &&
           (Fn->Flags & (layout::FunctionIsNative | layout::FunctionIsRegion)) == 0;
  }

  const SharedTime &Seen;
  std::vector<Path> &Paths;
  std::vector<Origin> Origins;
  std::vector<bool> IsUncertain;
  Graph Callers;
  Graph TailCallers;
  Graph TailCallees;
};

} // namespace

std::vector<bool> findUncertainPaths(llvm::ArrayRef<Path> Paths) {
  std::vector<bool> IsUncertain(Paths.size());
  for (size_t Id = 1; Id < Paths.size(); ++Id)
    IsUncertain[Id] = Paths[Id].IsCut || IsUncertain[Paths[Id].Parent];
  return IsUncertain;
}

void correctSharedTotals(const ThreadFigures<std::vector> &Figures, const SharedTime &Seen,
                         llvm::ArrayRef<model::PathId> Ids, std::vector<model::Path> &Paths) {
  // The estimate by calls is about as good as this many samples.
  constexpr uint64_t WorthOfCalls = 10;
  if (Seen.WalkedNs == 0)
    return;
  double Trust = partOf(Seen.Samples, Seen.Samples + WorthOfCalls);
  Corrector Work(Figures, Seen, Ids, Paths);
  // Stacks are walked only while a thread runs, and say nothing of whom it has slept for.
  if (Seen.BlockedNs <= Seen.CpuNs)
    Work.correct<WallTime>(Trust * partOf(Seen.WalkedNs, Seen.CpuNs + Seen.BlockedNs));
  Work.correct<CpuTime>(Trust * partOf(Seen.WalkedNs, Seen.CpuNs));
}

} // namespace tally::reader
