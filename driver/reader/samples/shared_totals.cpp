// See shared_totals.h.

#include "driver/reader/samples/shared_totals.h"

#include "driver/reader/samples/shares.h"

namespace tally::reader {
namespace {

/// The parts of one function's total.
struct Total {
  double Ns = 0;
  double CertainNs = 0;   // the self times of certain paths at or below its own
  double EstimatedNs = 0; // of the paths whose totals may be wrong
  double Calls = 0;
  double TailCalls = 0; // that it has made
};
using Totals = llvm::DenseMap<const layout::Function *, Total>;

Totals sumByFunction(const ThreadFigures<std::vector> &Figures,
                     const std::vector<bool> &IsUncertain) {
  Totals Sums;
  Amounts CertainNs(Figures.Paths.size());
  for (size_t Id = Figures.Paths.size(); Id-- > 1;) {
    const PathFigures &Path = Figures.Paths[Id];
    CertainNs[Id] += IsUncertain[Id] ? 0 : Path.SelfNs;
    CertainNs[Path.Parent] += CertainNs[Id];
    Total &Sum = Sums[Figures.Functions[Id]];
    Sum.Ns += static_cast<double>(Path.FunctionTotalNs);
    Sum.CertainNs += static_cast<double>(Path.IsRecursive ? 0 : CertainNs[Id]);
    Sum.EstimatedNs += static_cast<double>(Path.CallsShared ? Path.FunctionTotalNs : 0);
    Sum.Calls += static_cast<double>(Path.Calls);
  }
  for (const CallFigures &Call : Figures.Calls)
    if (const layout::Function *Caller = Figures.Functions[Call.Caller];
        Call.SiteIndex != 0 &&
        (layout::sitesOf(*Caller)[Call.SiteIndex - 1].Flags & layout::SiteIsTail) != 0)
      Sums[Caller].TailCalls += static_cast<double>(Call.Calls);
  return Sums;
}

uint64_t plus(uint64_t Ns, double Change) {
  return static_cast<uint64_t>(std::clamp(static_cast<double>(Ns) + Change, 0.0, 0x1p62));
}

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
  constexpr double WorthOfCalls = 10;
  if (Seen.WalkedNs == 0)
    return;
  std::vector<bool> IsUncertain = findUncertainPaths(Figures);
  double UncertainNs = 0;
  for (size_t Id = 1; Id < IsUncertain.size(); ++Id)
    UncertainNs += static_cast<double>(IsUncertain[Id] ? Figures.Paths[Id].SelfNs : 0);
  auto PartOf = [](uint64_t Part, uint64_t Whole) {
    return Part < Whole ? static_cast<double>(Part) / static_cast<double>(Whole) : 1;
  };
  auto Samples = static_cast<double>(Seen.Samples);
  double Trust = PartOf(Seen.WalkedNs, Seen.SampledNs) * Samples / (Samples + WorthOfCalls);

  Totals Sums = sumByFunction(Figures, IsUncertain);
  for (size_t Id = 1; Id < Figures.Paths.size(); ++Id) {
    const PathFigures &Old = Figures.Paths[Id];
    const layout::Function *Fn = Figures.Functions[Id];
    if (!Old.CallsShared || Old.IsUnused || Old.FunctionTotalNs == 0 || !Fn || Fn->LoadedAt == 0 ||
        Fn->LoadedAt > INT64_MAX ||
        (Fn->Flags & (layout::FunctionIsNative | layout::FunctionIsRegion)) != 0)
      continue;
    const Total &Sum = Sums[Fn];
    double Change = Sum.CertainNs - Sum.Ns +
                    (UncertainNs * PartOf(Seen.OnStackNs.lookup(Fn->LoadedAt), Seen.WalkedNs));
    // A function that has left by a tail call is on the path, but not on the stack.
    if (Change < 0 && Sum.TailCalls != 0)
      Change *= 1 - (Sum.TailCalls / std::max(Sum.Calls, Sum.TailCalls));
    Change *= Trust * static_cast<double>(Old.FunctionTotalNs) / Sum.EstimatedNs;

    model::Path &Path = Paths[Ids[Id]];
    uint64_t MostNs = Path.Parent != 0 ? Paths[Path.Parent].Own.TotalNs : Figures.WallNs;
    Path.Own.TotalNs = std::max(std::min(plus(Path.Own.TotalNs, Change), MostNs), Path.Own.SelfNs);
    Path.FunctionTotalNs = std::min(
        std::max(plus(Path.FunctionTotalNs, Change), std::min(Old.FunctionTotalNs, Old.SelfNs)),
        Path.Own.TotalNs);
  }
}

} // namespace tally::reader
