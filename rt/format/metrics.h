// What TALLY_METRICS can name, and the sections of a profile that hold the figures.

#ifndef TALLY_RT_FORMAT_METRICS_H
#define TALLY_RT_FORMAT_METRICS_H

#include "rt/format/section_kinds.h"

#include <linux/perf_event.h>
#include <string_view>

namespace tally::layout {

/// The first six need neither a descriptor nor a permission.
enum class MetricSource : uint8_t {
  CpuTime,
  KernelTime,
  AllFaults,
  MinorFaults,
  MajorFaults,
  Switches,
  SoftwareEvent,
  HardwareEvent,
  CacheEvent,
};

struct MetricKind {
  std::string_view Name;
  std::string_view Alias;
  MetricSource Source;
  uint32_t Event = 0; // perf's number for it
};

constexpr MetricKind cacheEvent(std::string_view Name, uint32_t Cache, bool IsStore, bool IsMiss) {
  uint32_t Operation = IsStore ? PERF_COUNT_HW_CACHE_OP_WRITE : PERF_COUNT_HW_CACHE_OP_READ;
  uint32_t Result = IsMiss ? PERF_COUNT_HW_CACHE_RESULT_MISS : PERF_COUNT_HW_CACHE_RESULT_ACCESS;
  return {Name, "", MetricSource::CacheEvent, Cache | Operation << 8 | Result << 16};
}

/// Files hold positions in this table, so it grows at its end.
constexpr MetricKind MetricKinds[] = {
    {"cpu", "", MetricSource::CpuTime},
    {"sys", "", MetricSource::KernelTime},
    {"page-faults", "faults", MetricSource::AllFaults},
    {"minor-faults", "", MetricSource::MinorFaults},
    {"major-faults", "", MetricSource::MajorFaults},
    {"context-switches", "cs", MetricSource::Switches},
    {"cpu-clock", "", MetricSource::SoftwareEvent, PERF_COUNT_SW_CPU_CLOCK},
    {"task-clock", "", MetricSource::SoftwareEvent, PERF_COUNT_SW_TASK_CLOCK},
    {"cpu-migrations", "migrations", MetricSource::SoftwareEvent, PERF_COUNT_SW_CPU_MIGRATIONS},
    {"alignment-faults", "", MetricSource::SoftwareEvent, PERF_COUNT_SW_ALIGNMENT_FAULTS},
    {"emulation-faults", "", MetricSource::SoftwareEvent, PERF_COUNT_SW_EMULATION_FAULTS},
    {"cycles", "cpu-cycles", MetricSource::HardwareEvent, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", "", MetricSource::HardwareEvent, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", "", MetricSource::HardwareEvent, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", "", MetricSource::HardwareEvent, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", "branch-instructions", MetricSource::HardwareEvent,
     PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", "", MetricSource::HardwareEvent, PERF_COUNT_HW_BRANCH_MISSES},
    {"bus-cycles", "", MetricSource::HardwareEvent, PERF_COUNT_HW_BUS_CYCLES},
    {"stalled-cycles-frontend", "idle-cycles-frontend", MetricSource::HardwareEvent,
     PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", "idle-cycles-backend", MetricSource::HardwareEvent,
     PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"ref-cycles", "", MetricSource::HardwareEvent, PERF_COUNT_HW_REF_CPU_CYCLES},
    cacheEvent("L1-dcache-loads", PERF_COUNT_HW_CACHE_L1D, false, false),
    cacheEvent("L1-dcache-load-misses", PERF_COUNT_HW_CACHE_L1D, false, true),
    cacheEvent("L1-dcache-stores", PERF_COUNT_HW_CACHE_L1D, true, false),
    cacheEvent("L1-dcache-store-misses", PERF_COUNT_HW_CACHE_L1D, true, true),
    cacheEvent("L1-icache-loads", PERF_COUNT_HW_CACHE_L1I, false, false),
    cacheEvent("L1-icache-load-misses", PERF_COUNT_HW_CACHE_L1I, false, true),
    cacheEvent("LLC-loads", PERF_COUNT_HW_CACHE_LL, false, false),
    cacheEvent("LLC-load-misses", PERF_COUNT_HW_CACHE_LL, false, true),
    cacheEvent("LLC-stores", PERF_COUNT_HW_CACHE_LL, true, false),
    cacheEvent("LLC-store-misses", PERF_COUNT_HW_CACHE_LL, true, true),
    cacheEvent("dTLB-loads", PERF_COUNT_HW_CACHE_DTLB, false, false),
    cacheEvent("dTLB-load-misses", PERF_COUNT_HW_CACHE_DTLB, false, true),
    cacheEvent("dTLB-stores", PERF_COUNT_HW_CACHE_DTLB, true, false),
    cacheEvent("dTLB-store-misses", PERF_COUNT_HW_CACHE_DTLB, true, true),
    cacheEvent("iTLB-loads", PERF_COUNT_HW_CACHE_ITLB, false, false),
    cacheEvent("iTLB-load-misses", PERF_COUNT_HW_CACHE_ITLB, false, true),
};
constexpr size_t MetricKindCount = sizeof(MetricKinds) / sizeof(MetricKinds[0]);
/// In one run.
constexpr size_t MaxMetrics = 16;

constexpr bool isPerfEvent(const MetricKind &Kind) {
  return Kind.Source >= MetricSource::SoftwareEvent;
}
/// Whether it counts nanoseconds.
constexpr bool isTime(const MetricKind &Kind) {
  return Kind.Source <= MetricSource::KernelTime ||
         (Kind.Source == MetricSource::SoftwareEvent && Kind.Event <= PERF_COUNT_SW_TASK_CLOCK);
}

/// Among the header's sections. A metric's place in Kinds is its column in the other records, and
/// its bit in their masks.
struct MetricSet {
  static constexpr SectionKind Is = SectionKind::MetricSet;
  Section Head;
  uint64_t SweptTicks; // when every thread's Seen was brought up to date for the end, or 0
  uint32_t Count;
  uint32_t UserOnly; // the events that leave out what happens in the kernel
  uint8_t Kinds[MaxMetrics];
};

/// One counter of one thread. What it gains between two reads goes to the path that was measured.
struct MetricReading {
  uint64_t Last; // as the thread itself last read it
  uint64_t Seen; // as another thread did; what exceeds Last belongs to the measured path too
};

/// Among a thread's sections. A MetricReading for each metric follows it.
struct ThreadMetrics {
  static constexpr SectionKind Is = SectionKind::ThreadMetrics;
  Section Head;
  Node *Measured;
  uint64_t Reads;
  uint64_t ReadTicks; // what they took
  uint32_t Gaps;      // the metrics that were not counted all the time
  uint32_t Padding;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Reads, ReadTicks);
    Sort.levels(Measured);
    Sort.others(Head, Gaps, Padding);
  }
};

/// Among a node's sections. Its own share of each metric follows it, as a uint64_t.
struct PathMetrics {
  static constexpr SectionKind Is = SectionKind::PathMetrics;
  Section Head;
  uint32_t IsDropped; // its later calls went unmeasured, and count as its caller's own
  uint32_t Calls;     // runtime

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.levels(IsDropped);
    Sort.others(Head, Calls);
  }
};

static_assert(sizeof(MetricSet) == 48);
static_assert(sizeof(ThreadMetrics) == 48 && sizeof(PathMetrics) == 24);

inline uint64_t unclaimedIn(const MetricReading &Reading) {
  uint64_t Seen = Reading.Seen;
  uint64_t Last = Reading.Last;
  return Seen > Last ? Seen - Last : 0;
}
inline MetricReading *readingsOf(const ThreadMetrics &Record) {
  return reinterpret_cast<MetricReading *>(const_cast<ThreadMetrics *>(&Record) + 1);
}
constexpr size_t columnsIn(const PathMetrics &Record, uint32_t Size) {
  size_t Columns = Size > sizeof(Record) ? (Size - sizeof(Record)) / sizeof(uint64_t) : 0;
  return Columns < MaxMetrics ? Columns : MaxMetrics;
}
inline uint64_t *sharesOf(const PathMetrics &Record) {
  return reinterpret_cast<uint64_t *>(const_cast<PathMetrics *>(&Record) + 1);
}

} // namespace tally::layout

#endif
