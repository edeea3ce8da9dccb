// See figures.h. The keys of JSON and CSV keep their names and meanings; docs/reports.md lists
// them.

#include "driver/analysis/figures.h"

#include "driver/analysis/memory.h"

namespace tally::analysis {
namespace {

using model::CpuFigures;
using model::Figures;
using model::hasCpuTimes;
using model::HeapFigures;

template <auto Member> Figure::Value get(const Figures &Sum) { return Sum.*Member; }
template <auto Member> Figure::Value ofHeap(const Figures &Sum) { return Sum.Heap.*Member; }

template <auto Member> Figure::Value ofCpu(const Figures &Sum) { return Sum.Cpu.*Member; }

template <auto Member> Figure::Value ifCounted(const Figures &Sum) {
  return model::isOnlySampled(Sum) ? std::nullopt : Figure::Value(Sum.*Member);
}

template <auto Member, auto IsKnown> Figure::Value ifKnown(const Figures &Sum) {
  return IsKnown(Sum) ? Figure::Value(Sum.*Member) : std::nullopt;
}

Figure::Value isEstimated(const Figures &Sum) {
  return Sum.SelfIsEstimated || Sum.TotalIsEstimated;
}

bool hasLifetimes(const model::Profile &Whole) { return sumAccounting(Whole).HasLifetimes; }

constexpr unsigned InAllData = InPaths | InNeighbours | InGroups;
constexpr unsigned WithCpu = InPaths | InNeighbours | OnPageFunctions | OnPagePaths;
constexpr unsigned WithHeap = InPaths | InHeapTotals | OnPageFunctions | OnPagePaths;

constexpr Figure Table[] = {
    {"calls", "calls", Unit::Count, InPaths | InGroups | OnPage, ifCounted<&Figures::Calls>},
    {"child_calls", nullptr, Unit::Count, InPaths, ifCounted<&Figures::ChildCalls>},
    {"self_ns", "self", Unit::Ns, InAllData | OnPage, get<&Figures::SelfNs>},
    {"total_ns", "total", Unit::Ns, InAllData | OnPage, get<&Figures::TotalNs>},
    {"estimated", nullptr, Unit::Flag, InAllData, isEstimated},
    {"self_estimated", nullptr, Unit::Flag, OnPage, get<&Figures::SelfIsEstimated>},
    {"total_estimated", nullptr, Unit::Flag, InPaths | InNeighbours | OnPage,
     get<&Figures::TotalIsEstimated>},
    {"samples", nullptr, Unit::Count, InPaths | InNeighbours | OnPageFunctions,
     get<&Figures::SelfSamples>},
    {"metrics", nullptr, Unit::Metrics, InPaths | InNeighbours, nullptr},
    {"overhead_ns", nullptr, Unit::Ns, InPaths, get<&Figures::OverheadNs>},
    {"shortest_ns", nullptr, Unit::Ns, InPaths | OnPageFunctions,
     ifKnown<&Figures::ShortestNs, model::hasShortest>},
    {"longest_ns", nullptr, Unit::Ns, InPaths | OnPageFunctions,
     ifKnown<&Figures::LongestNs, model::hasLongest>},
    {"alloc_count", "allocations", Unit::Count, WithHeap, ofHeap<&HeapFigures::Allocations>,
     hasHeap},
    {"alloc_bytes", "bytes", Unit::Bytes, WithHeap, ofHeap<&HeapFigures::Bytes>, hasHeap},
    {"live_blocks", nullptr, Unit::Count, WithHeap, ofHeap<&HeapFigures::LiveBlocks>, hasHeap},
    {"live_bytes", "live", Unit::Bytes, WithHeap, ofHeap<&HeapFigures::LiveBytes>, hasHeap},
    {"peak_bytes", "peak", Unit::Bytes, WithHeap, ofHeap<&HeapFigures::PeakBytes>, hasHeap},
    {"failed_allocs", nullptr, Unit::Count, WithHeap, ofHeap<&HeapFigures::Failures>, hasHeap},
    {"short_lived", "short-lived", Unit::Count, InPaths | InHeapTotals,
     ofHeap<&HeapFigures::ShortLived>, hasLifetimes},
    {"alloc_sizes", nullptr, Unit::SizeClasses, InPaths | InHeapTotals, nullptr, hasHeap},
    {"cpu_ns", "cpu", Unit::Ns, WithCpu, ofCpu<&CpuFigures::Ns>, hasCpuTimes},
    {"total_cpu_ns", "total-cpu", Unit::Ns, WithCpu, ofCpu<&CpuFigures::TotalNs>, hasCpuTimes},
    {"runnable_ns", nullptr, Unit::Ns, InPaths, ofCpu<&CpuFigures::RunnableNs>, hasCpuTimes},
    {"blocked_ns", "blocked", Unit::Ns, InPaths | OnPageFunctions | OnPagePaths,
     ofCpu<&CpuFigures::BlockedNs>, hasCpuTimes},
    {"idle_ns", nullptr, Unit::Ns, OnPage, ofCpu<&CpuFigures::IdleNs>, hasCpuTimes},
    {"cpu_samples", nullptr, Unit::Count, InPaths, ofCpu<&CpuFigures::Samples>, hasCpuTimes},
};

} // namespace

std::vector<const Figure *> figuresOf(const model::Profile &Whole) {
  std::vector<const Figure *> Present;
  for (const Figure &One : Table)
    if (!One.IsPresent || One.IsPresent(Whole))
      Present.push_back(&One);
  return Present;
}

const Figure *figureTitled(llvm::StringRef Title) {
  for (const Figure &One : Table)
    if (One.Title && Title == One.Title)
      return &One;
  return nullptr;
}

std::vector<llvm::StringRef> sortKeys() {
  std::vector<llvm::StringRef> Keys = {SortKey::Self, SortKey::Total};
  for (const Figure &One : Table)
    if (One.Title && !llvm::is_contained(Keys, One.Title))
      Keys.emplace_back(One.Title);
  Keys.insert(Keys.end(), {SortKey::PerCall, SortKey::Name});
  return Keys;
}

} // namespace tally::analysis
