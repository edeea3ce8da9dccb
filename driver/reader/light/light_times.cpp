// See light_times.h.

#include "driver/reader/light/light_times.h"

#include "driver/reader/samples/shares.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using model::FunctionId;
using model::Path;

/// Takes each path's share out of its times, and out of its callers' totals.
void moveToRoot(const Amounts &Shares, std::vector<Path> &Paths) {
  Amounts Wall(Paths.size());
  Amounts Cpu(Paths.size());
  for (size_t Id = Paths.size(); Id-- > 1;) {
    Path &Part = Paths[Id];
    // The lines of a function must still add up to its CPU time.
    uint64_t CpuNs = 0;
    for (model::Hit &One : Part.Own.Cpu.Hits) {
      uint64_t Ns = scaled(One.CpuNs, Shares[Id], Part.Own.Cpu.Ns);
      One.CpuNs -= Ns;
      CpuNs += Ns;
    }
    CpuNs = Part.Own.Cpu.Hits.empty() ? std::min(Shares[Id], Part.Own.Cpu.Ns) : CpuNs;
    Part.Own.SelfNs -= Shares[Id];
    Part.Own.Cpu.Ns -= CpuNs;
    Wall[Id] += Shares[Id];
    Cpu[Id] += CpuNs;
    Part.Own.TotalNs = excessOf(Part.Own.TotalNs, Wall[Id]);
    Part.FunctionTotalNs = excessOf(Part.FunctionTotalNs, Wall[Id]);
    Part.Own.Cpu.TotalNs = excessOf(Part.Own.Cpu.TotalNs, Cpu[Id]);
    Wall[Part.Parent] += Wall[Id];
    Cpu[Part.Parent] += Cpu[Id];
  }
  Path &Root = Paths.front();
  Root.FunctionTotalNs = Root.Own.TotalNs = Root.Own.SelfNs += Wall.front();
  Root.Own.Cpu.Ns += Cpu.front();
  Root.Own.Cpu.TotalNs += Cpu.front();
}

} // namespace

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
  if (IsNet)
    moveToRoot(Shares, Thread.Paths);
}

} // namespace tally::reader
