// See light_times.h.

#include "driver/reader/light/light_times.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using model::FunctionId;
using model::Path;

/// The lines of a function must still add up to its CPU time.
void setCpuTime(uint64_t Ns, model::CpuFigures &Cpu, bool KeepsHits) {
  Cpu.Ns = Ns;
  Amounts Weights;
  for (const model::Hit &One : Cpu.Hits)
    Weights.push_back(One.CpuNs);
  Amounts Shares(Weights.size());
  uint64_t LeftNs = shareOut(Ns, Weights, Shares);
  for (auto [One, Share] : llvm::zip(Cpu.Hits, Shares))
    One.CpuNs = Share;
  if (LeftNs != 0 && KeepsHits) {
    Cpu.Hits.push_back({{}, LeftNs, 0});
    model::mergeHits(Cpu.Hits);
  }
}

} // namespace

void moveSelfTimes(const Amounts &Given, const Amounts &Taken, std::vector<Path> &Paths) {
  bool KeepsHits = llvm::any_of(Paths, [](const Path &Part) { return !Part.Own.Cpu.Hits.empty(); });
  Amounts CpuGiven;
  for (auto [Part, Ns] : llvm::zip(Paths, Given))
    CpuGiven.push_back(std::min(Ns, Part.Own.Cpu.Ns));
  Amounts CpuTaken(Paths.size());
  shareOut(sumOf(CpuGiven), Taken, CpuTaken);
  std::vector<int64_t> Wall(Paths.size());
  std::vector<int64_t> Cpu(Paths.size());
  for (size_t Id = Paths.size(); Id-- > 0;) {
    Path &Part = Paths[Id];
    Part.Own.SelfNs += Taken[Id] - Given[Id];
    if (CpuTaken[Id] != CpuGiven[Id])
      setCpuTime(Part.Own.Cpu.Ns + CpuTaken[Id] - CpuGiven[Id], Part.Own.Cpu, KeepsHits);
    Wall[Id] += static_cast<int64_t>(Taken[Id] - Given[Id]);
    Cpu[Id] += static_cast<int64_t>(CpuTaken[Id] - CpuGiven[Id]);
    addChange(Part.Own.TotalNs, Wall[Id]);
    addChange(Part.FunctionTotalNs, Part.IsRecursive ? 0 : Wall[Id]);
    addChange(Part.Own.Cpu.TotalNs, Cpu[Id]);
    // The root is a row beside the outermost functions, not above them.
    if (Part.Parent != 0) {
      Wall[Part.Parent] += Wall[Id];
      Cpu[Part.Parent] += Cpu[Id];
    }
  }
}

void settleLightOverhead(model::Thread &Thread, bool IsNet) {
  struct Sums {
    uint64_t OverheadNs = 0;
    uint64_t SelfNs = 0;
  };
  llvm::DenseMap<FunctionId, Sums> ByFunction;
  for (const Path &Part : Thread.Paths)
    if (Part.IsPathless)
      ByFunction[Part.Fn].OverheadNs += Part.Own.OverheadNs;
  for (const Path &Part : Thread.Paths)
    if (auto Found = ByFunction.find(Part.Fn); Found != ByFunction.end())
      Found->second.SelfNs += Part.Own.SelfNs;
  Amounts Shares(Thread.Paths.size());
  for (auto [Part, Share] : llvm::zip(Thread.Paths, Shares)) {
    Sums Own = ByFunction.lookup(Part.Fn);
    Share = scaled(Part.Own.SelfNs, Own.OverheadNs, Own.SelfNs);
    Part.Own.OverheadNs = Part.IsPathless ? 0 : Part.Own.OverheadNs + (IsNet ? 0 : Share);
  }
  if (!IsNet)
    return;
  Amounts ToRoot(Shares.size());
  ToRoot.front() = sumOf(Shares);
  moveSelfTimes(Shares, ToRoot, Thread.Paths);
}

} // namespace tally::reader
