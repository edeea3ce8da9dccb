// See probe_time.h.

#include "driver/reader/samples/probe_time.h"

#include "llvm/ADT/DenseSet.h"

namespace tally::reader {
namespace {

using model::PathId;

/// The paths with a site whose edges and callees are too many for the fastest cache.
llvm::DenseSet<PathId> findWideCallers(const model::Thread &Thread) {
  constexpr uint32_t ManyTargets = 128;
  llvm::DenseMap<std::pair<PathId, model::SiteId>, uint32_t> Targets;
  llvm::DenseSet<PathId> Found;
  for (const model::Call &One : Thread.Calls)
    if ((One.Kind == CallKind::Virtual || One.Kind == CallKind::Indirect) &&
        ++Targets[{One.Caller, One.From}] == ManyTargets)
      Found.insert(One.Caller);
  return Found;
}

} // namespace

void reviseOverhead(llvm::ArrayRef<Sample> Samples, FrameReader &Frames, model::Thread &Thread) {
  constexpr uint64_t FewestSamples = 16;
  llvm::DenseSet<PathId> Wide = findWideCallers(Thread);
  uint64_t Count = 0;
  uint64_t AllNs = 0;
  uint64_t WideNs = 0;
  for (const Sample &One : Samples) {
    if (Stack Seen = Frames.stackAt(One.Stack); Seen.empty() || !Seen.back()->isProbeRoutine())
      continue;
    Count = std::min(Count + One.CpuSamples, FewestSamples);
    AllNs = std::min(AllNs + One.CpuNs, Thread.WallNs);
    if (Wide.contains(One.Position) || Wide.contains(One.Caller))
      WideNs = std::min(WideNs + One.CpuNs, Thread.WallNs);
  }
  if (Count < FewestSamples)
    return;
  // Among few targets, a routine mostly waits for what the program would have waited for.
  uint64_t Revised = std::max(Thread.OverheadNs + WideNs, AllNs / 2);
  Thread.OverheadNs = std::max(Thread.OverheadNs, std::min(Revised, Thread.WallNs));
}

} // namespace tally::reader
