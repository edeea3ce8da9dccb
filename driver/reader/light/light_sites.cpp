// See light_sites.h.

#include "driver/reader/light/light_sites.h"

#include "driver/reader/samples/shares.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using model::FunctionId;

/// All calls from one function to another.
struct Edge {
  uint64_t WallNs = 0;
  uint64_t CpuNs = 0;
  std::vector<model::Call *> Untimed;
  std::vector<const SampledCall *> Seen; // only where lines can tell the sites apart
};
using Edges = llvm::MapVector<std::pair<FunctionId, FunctionId>, Edge>;

Edges findEdges(model::Thread &Thread) {
  Edges All;
  const std::vector<model::Path> &Paths = Thread.Paths;
  for (const model::Path &Part : llvm::drop_begin(Paths)) {
    Edge &Sum = All[{Paths[Part.Parent].Fn, Part.Fn}];
    Sum.WallNs += Part.FunctionTotalNs;
    Sum.CpuNs += Part.IsRecursive ? 0 : Part.Own.Cpu.TotalNs;
  }
  // Calls between full probes have their times already.
  for (model::Call &Made : Thread.Calls) {
    Edge &Sum = All[{Paths[Made.Caller].Fn, Paths[Made.Callee].Fn}];
    Sum.WallNs = excessOf(Sum.WallNs, Made.TotalNs);
    Sum.CpuNs = excessOf(Sum.CpuNs, Made.TotalCpuNs);
    if (Made.TotalNs == 0)
      Sum.Untimed.push_back(&Made);
  }
  return All;
}

/// Reading debug information is worth it only for an edge with some time and several lines.
void lookUpLines(llvm::ArrayRef<SampledCall> Seen, const CatalogAccess &Code, uint64_t WallNs,
                 Edges &All) {
  constexpr uint64_t PartsPerNegligible = 200;
  llvm::DenseMap<const char *, std::vector<const SampledCall *>> ByCaller;
  for (const SampledCall &One : Seen)
    if (One.Caller->Binary)
      ByCaller[One.Caller->Symbol.data()].push_back(&One);
  llvm::MapVector<SampledBinary *, std::vector<uint64_t>> Addresses;
  for (auto &[Ends, Sum] : All) {
    if (Sum.WallNs <= WallNs / PartsPerNegligible ||
        std::adjacent_find(Sum.Untimed.begin(), Sum.Untimed.end(), [&](auto *A, auto *B) {
          return Code.site(A->From).Line != Code.site(B->From).Line;
        }) == Sum.Untimed.end())
      continue;
    const model::Function &Callee = Code.function(Ends.second);
    // The C library runs many of its functions by another name.
    for (const SampledCall *One : ByCaller[Code.function(Ends.first).Symbol.data()])
      if (One->Callee->Symbol == Callee.Symbol || (Callee.IsNative && One->Callee->IsInLibc)) {
        Sum.Seen.push_back(One);
        Addresses[One->Caller->Binary].push_back(One->Caller->At.second);
      }
  }
  for (auto &[Binary, Wanted] : Addresses)
    Binary->learnLines(std::move(Wanted));
}

void settleEdge(const Edge &Sum, const CatalogAccess &Code) {
  Amounts Calls;
  for (const model::Call *Made : Sum.Untimed)
    Calls.push_back(Made->Calls);
  Amounts Cpu(Calls.size());
  Amounts Wall(Calls.size());
  for (const SampledCall *One : Sum.Seen) {
    // Of the lines into which the call was inlined, the innermost that has a site is the call's.
    for (uint32_t Line : One->Caller->Binary->linesAt(One->Caller->At.second)) {
      Amounts OnLine;
      for (const model::Call *Made : Sum.Untimed)
        OnLine.push_back(Code.site(Made->From).Line == Line ? Made->Calls : 0);
      shareOut(One->CpuNs, OnLine, Cpu);
      if (shareOut(One->CpuNs + One->BlockedNs, OnLine, Wall) == 0)
        break;
    }
  }
  Cpu = divideBySamples(Sum.CpuNs, Cpu, Calls);
  Wall = divideBySamples(Sum.WallNs, Wall, Calls);
  for (size_t At = 0; At < Calls.size(); ++At) {
    Sum.Untimed[At]->TotalNs = Wall[At];
    Sum.Untimed[At]->TotalCpuNs += Cpu[At];
    Sum.Untimed[At]->TimeIsEstimated = true;
  }
}

} // namespace

void settleLightSiteTimes(llvm::ArrayRef<SampledCall> Seen, const CatalogAccess &Code,
                          model::Thread &Thread) {
  Edges All = findEdges(Thread);
  lookUpLines(Seen, Code, Thread.WallNs, All);
  for (const auto &[Ends, Sum] : All)
    settleEdge(Sum, Code);
}

} // namespace tally::reader
