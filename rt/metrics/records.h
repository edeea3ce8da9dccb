// What TALLY_METRICS can name, and the sections of a profile that hold the figures.

#ifndef TALLY_RT_METRICS_RECORDS_H
#define TALLY_RT_METRICS_RECORDS_H

#include "rt/layout.h"

#include <linux/perf_event.h>
#include <string_view>

namespace tally::layout {

constexpr uint32_t MetricSetKind = 64;
constexpr uint32_t ThreadMetricsKind = 65;
constexpr uint32_t PathMetricsKind = 66;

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
};

struct MetricKind {
  std::string_view Name;
  std::string_view Alias;
  MetricSource Source;
  uint8_t Event = 0; // perf's number for it
};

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
};
constexpr size_t MetricKindCount = sizeof(MetricKinds) / sizeof(MetricKinds[0]);
/// Room in records, with some for later kinds.
constexpr size_t MaxMetrics = 32;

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
  Section Head;
  uint64_t SweptTicks; // when every thread's Seen was brought up to date for good, or 0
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
  Section Head;
  Node *Measured;
  uint64_t Reads;
  uint64_t ReadTicks; // what they took
  uint32_t Gaps;      // the metrics that were not counted all the time
  uint32_t Padding;
};

/// Among a node's sections. Its own share of each metric follows it, as a uint64_t.
struct PathMetrics {
  Section Head;
  uint32_t IsDropped; // its later calls went unmeasured, and count as its caller's own
  uint32_t Calls;     // runtime only
};

static_assert(MetricKindCount <= MaxMetrics && sizeof(MetricSet) == 64);
static_assert(sizeof(ThreadMetrics) == 48 && sizeof(PathMetrics) == 24);

inline MetricReading *readingsOf(const ThreadMetrics &Record) {
  return reinterpret_cast<MetricReading *>(const_cast<ThreadMetrics *>(&Record) + 1);
}
inline uint64_t *sharesOf(const PathMetrics &Record) {
  return reinterpret_cast<uint64_t *>(const_cast<PathMetrics *>(&Record) + 1);
}

} // namespace tally::layout

#endif
