// See metrics_reader.h.

#include "driver/reader/decode/metrics_reader.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using namespace layout;
using Figures = ThreadFigures<std::vector>;

double nsIn(const Image &Records, uint64_t Ticks) {
  constexpr double Years = 1e18;
  return std::min(static_cast<double>(Ticks) * static_cast<double>(Records.header().NsPerTickQ32) /
                      0x1p32,
                  Years);
}

/// Flags each path whose metrics are too low or too high because some calls went unmeasured. The
/// values are filled in later.
std::vector<model::MetricFigure> findShortfalls(const Figures &Thread,
                                                llvm::ArrayRef<const PathMetrics *> Shares) {
  std::vector<model::MetricFigure> Marks(Shares.size());
  for (size_t Id = 0; Id < Marks.size(); ++Id) {
    const PathFigures &Path = Thread.Paths[Id];
    // A group's timing may have been off for a while.
    bool WasAlwaysTimed = Id == 0 || (Path.AllTimed && Path.TimedCalls >= Path.Calls);
    bool IsWhole = Shares[Id] && Shares[Id]->IsDropped == 0 && WasAlwaysTimed;
    Marks[Id].SelfIsLow = !IsWhole;
    Marks[Id].TotalIsLow = !IsWhole || Path.CallsShared;
  }
  for (const CallFigures &Call : Thread.Calls)
    Marks[Call.Caller].SelfIsHigh |= Marks[Call.Callee].SelfIsLow && Call.Caller != Call.Callee;
  return Marks;
}

void markOpenCalls(const Figures &Thread, uint32_t Innermost,
                   std::vector<model::MetricFigure> &Marks) {
  Marks[Innermost].SelfIsLow = Marks[Innermost].TotalIsLow = true;
  for (uint32_t Id = Innermost; Id != 0; Id = Thread.Paths[Id].Parent)
    Marks[Id].TotalIsLow = true;
}

/// A metric adds up the tree just as time does, so it takes time's place in a copy of the paths.
std::vector<PathFigures> addUp(const Figures &Thread, std::vector<uint64_t> Selves) {
  std::vector<PathFigures> Paths = Thread.Paths;
  for (size_t Id = Paths.size(); Id-- > 0;) {
    if (Paths[Id].IsUnused)
      Selves[Paths[Id].Parent] += std::exchange(Selves[Id], 0);
    Paths[Id].SelfNs = Selves[Id];
  }
  Totals<std::vector>::compute(Paths, Thread.Calls, Thread.Functions);
  Paths[0].TotalNs = Paths[0].SelfNs;
  return Paths;
}

} // namespace

MetricsReader::MetricsReader(const Image &Records) : Records(Records), Lists(Records) {
  const auto *Set = Lists.findSection<MetricSet>(Records.header().Sections);
  if (!Set)
    return;
  Count = std::min<uint32_t>(Set->Count, MaxMetrics);
  for (uint32_t Index = 0; Index < Count; ++Index) {
    model::MetricId Id = Set->Kinds[Index];
    if (Id >= MetricKindCount || llvm::is_contained(Found.Measured, Id))
      continue;
    Columns.push_back({Index, Id});
    Found.Measured.push_back(Id);
    // perf's clocks count time in the kernel even when they are asked for user space only.
    if ((Set->UserOnly >> Index & 1) != 0 && !isTime(MetricKinds[Id]))
      Found.UserOnly.push_back(Id);
  }
  // A process may live on after what looked like its end, as when exec fails.
  constexpr double LongestEndingNs = 1e9;
  uint64_t Swept = Set->SweptTicks;
  uint64_t End = std::max(Swept, uint64_t{Records.header().LastAliveTicks});
  OpenCallsAreCurrent = Swept != 0 && nsIn(Records, End - Swept) < LongestEndingNs;
}

void MetricsReader::noteThread(const ThreadMetrics &Meter) {
  Found.Reads += Meter.Reads;
  Found.ReadNs += static_cast<uint64_t>(nsIn(Records, Meter.ReadTicks));
  for (auto [Index, Id] : Columns)
    if ((Meter.Gaps >> Index & 1) != 0 && !llvm::is_contained(Found.WithGaps, Id))
      Found.WithGaps.push_back(Id);
}

void MetricsReader::read(const Thread &Record, const Figures &Figures,
                         llvm::ArrayRef<model::PathId> Ids, std::vector<model::Path> &Paths) {
  if (Columns.empty())
    return;
  const auto *Meter =
      Lists.findSection<ThreadMetrics>(Record.Sections, Count * sizeof(MetricReading));
  std::vector<const PathMetrics *> Shares;
  for (const Node *Path : Figures.Nodes)
    Shares.push_back(Lists.findSection<PathMetrics>(Path->Sections, Count * sizeof(uint64_t)));
  const Node *Measured = Meter ? Records.find(Meter->Measured) : nullptr;
  auto Open = static_cast<uint32_t>((llvm::find(Figures.Nodes, Measured) - Figures.Nodes.begin()) %
                                    Figures.Nodes.size());
  std::vector<model::MetricFigure> Marks = findShortfalls(Figures, Shares);
  if (Record.HasEnded == 0 && !OpenCallsAreCurrent)
    markOpenCalls(Figures, Open, Marks);
  if (Meter)
    noteThread(*Meter);

  for (auto [Index, Metric] : Columns) {
    std::vector<uint64_t> Selves;
    for (const PathMetrics *Path : Shares)
      Selves.push_back(Path ? sharesOf(*Path)[Index] : 0);
    if (Meter)
      Selves[Open] += unclaimedIn(readingsOf(*Meter)[Index]);
    bool HasGaps = !Meter || (Meter->Gaps >> Index & 1) != 0;
    std::vector<PathFigures> Sums = addUp(Figures, std::move(Selves));
    for (size_t Id = 0; Id < Sums.size(); ++Id)
      if (!Sums[Id].IsUnused)
        Paths[Ids[Id]].Own.Metrics.add({Metric, Marks[Id].SelfIsLow || HasGaps,
                                        Marks[Id].SelfIsHigh, Marks[Id].TotalIsLow || HasGaps,
                                        Sums[Id].SelfNs, Sums[Id].TotalNs,
                                        Sums[Id].FunctionTotalNs});
  }
}

} // namespace tally::reader
