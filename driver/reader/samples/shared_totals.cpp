// See shared_totals.h.

#include "driver/reader/samples/shared_totals.h"

#include "driver/reader/samples/shares.h"

namespace tally::reader {
namespace {

using model::Path;

double partOf(uint64_t Part, uint64_t Whole) {
  return Part < Whole ? static_cast<double>(Part) / static_cast<double>(Whole) : 1;
}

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
  uint64_t Calls = 0;
};

class Corrector {
public:
  Corrector(const ThreadFigures<std::vector> &Figures, const SharedTime &Seen,
            llvm::ArrayRef<model::PathId> Ids, std::vector<Path> &Paths)
      : Seen(Seen), Paths(Paths), Origins(Paths.size()), IsUncertain(Paths.size()) {
    for (size_t Id = 1; Id < Ids.size(); ++Id)
      if (!Figures.Paths[Id].IsUnused && isFoundOnStacks(Figures.Functions[Id]))
        Origins[Ids[Id]] = {Figures.Functions[Id], Figures.Paths[Id].CallsShared};
    for (size_t Id = 1; Id < Paths.size(); ++Id)
      IsUncertain[Id] = Paths[Id].IsCut || IsUncertain[Paths[Id].Parent];
    for (const CallFigures &Call : Figures.Calls)
      if (const layout::Function *Caller = Figures.Functions[Call.Caller];
          Call.SiteIndex != 0 &&
          (layout::sitesOf(*Caller)[Call.SiteIndex - 1].Flags & layout::SiteIsTail) != 0)
        TailCalls[Caller] += Call.Calls;
  }

  /// Trust is how far to go from the old estimates to what the stacks say.
  template <typename Time> void correct(double Trust) {
    llvm::DenseMap<const layout::Function *, Total> Sums;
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
      Sum.Calls += Part.Own.Calls;
    }
    for (size_t Id = 1; Id < Paths.size(); ++Id) {
      const layout::Function *Fn = Origins[Id].Fn;
      const Total &Sum = Sums[Fn];
      if (!Origins[Id].IsEstimated || Sum.EstimatedNs == 0)
        continue;
      uint64_t SampledNs =
          Sum.CertainNs + scaled(UncertainNs, Seen.OnStackNs.lookup(Fn->LoadedAt), Seen.WalkedNs);
      double Change = static_cast<double>(SampledNs) - static_cast<double>(Sum.Ns);
      // A function that has left by a tail call is on the path, but not on the stack.
      if (uint64_t Left = TailCalls.lookup(Fn); Change < 0 && Left != 0)
        Change *= 1 - partOf(Left, Sum.Calls);
      model::PathId Parent = Paths[Id].Parent;
      Time::scale(Paths[Id], 1 + (Trust * Change / static_cast<double>(Sum.EstimatedNs)),
                  Parent != 0 ? &Paths[Parent] : nullptr);
    }
  }

private:
  static bool isFoundOnStacks(const layout::Function *Fn) {
    return Fn && Fn->LoadedAt != 0 && Fn->LoadedAt <= INT64_MAX &&
           (Fn->Flags & (layout::FunctionIsNative | layout::FunctionIsRegion)) == 0;
  }

  const SharedTime &Seen;
  std::vector<Path> &Paths;
  std::vector<Origin> Origins;
  std::vector<bool> IsUncertain;
  llvm::DenseMap<const layout::Function *, uint64_t> TailCalls; // that each has made
};

} // namespace

std::vector<bool> findUncertainPaths(const ThreadFigures<std::vector> &Figures) {
  std::vector<bool> IsUncertain(Figures.Paths.size());
  for (size_t Id = 1; Id < IsUncertain.size(); ++Id)
    IsUncertain[Id] = Figures.Paths[Id].IsShared || IsUncertain[Figures.Paths[Id].Parent];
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
  Work.correct<WallTime>(Trust * partOf(Seen.WalkedNs, Seen.CpuNs + Seen.BlockedNs));
  Work.correct<CpuTime>(Trust * partOf(Seen.WalkedNs, Seen.CpuNs));
}

} // namespace tally::reader
