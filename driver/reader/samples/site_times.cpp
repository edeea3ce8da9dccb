// See site_times.h.

#include "driver/reader/samples/site_times.h"

#include "driver/reader/samples/shares.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

void settleCallee(const SamplesBySite &Seen, const model::Path &Callee,
                  llvm::ArrayRef<model::Call *> Ways) {
  Amounts Calls, Cpu, Wall;
  for (const model::Call *Way : Ways) {
    SiteSamples Found = Seen.lookup({Way->Caller, Way->Callee, Way->From});
    Calls.push_back(Way->Calls);
    Cpu.push_back(Found.CpuNs);
    Wall.push_back(Found.CpuNs + Found.BlockedNs);
  }
  uint64_t CpuNs =
      Callee.IsCut ? model::shareOfFunction(Callee).Cpu.TotalNs : Callee.Own.Cpu.TotalNs;
  Cpu = divideBySamples(CpuNs, Cpu, Calls);
  Wall = divideBySamples(Callee.FunctionTotalNs, Wall, Calls);
  for (size_t At = 0; At < Ways.size(); ++At) {
    Ways[At]->TotalNs = Wall[At];
    Ways[At]->TotalCpuNs = Cpu[At];
    Ways[At]->TimeIsEstimated = Callee.Own.TotalIsEstimated || Ways.size() > 1;
  }
}

} // namespace

void settleSiteTimes(const SamplesBySite &Seen, model::Thread &Thread) {
  // A recursive call adds nothing to its function's total.
  std::vector<model::Call *> Ways;
  for (model::Call &Made : Thread.Calls)
    if (const model::Path &Callee = Thread.Paths[Made.Callee];
        !Callee.IsRecursive && (Callee.IsCut || Callee.Parent == Made.Caller))
      Ways.push_back(&Made);
  llvm::stable_sort(Ways, [](const auto *A, const auto *B) { return A->Callee < B->Callee; });
  for (llvm::ArrayRef<model::Call *> Rest = Ways; !Rest.empty();) {
    model::PathId Callee = Rest.front()->Callee;
    auto Alike = Rest.take_while([&](const model::Call *One) { return One->Callee == Callee; });
    settleCallee(Seen, Thread.Paths[Callee], Alike);
    Rest = Rest.drop_front(Alike.size());
  }
}

} // namespace tally::reader
