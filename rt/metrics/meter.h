// One thread's counters, and the path that they are running for.
//
// A signal handler may interrupt any of this and do the same. A counter only rises, and whoever
// moves its Last on hands out that much, so nothing is lost or counted twice.

#ifndef TALLY_RT_METRICS_METER_H
#define TALLY_RT_METRICS_METER_H

#include "rt/metrics/perf_group.h"

namespace tally::rt {

/// Null unless there are counters to read.
extern layout::MetricSet *TheMetrics;

/// It is the thread's ThreadMetrics section, and is made of zeroed memory.
class Meter {
public:
  static constexpr layout::SectionKind Is = layout::ThreadMetrics::Is;

  /// The calling thread's, made or taken over as needed. Null if there is no memory.
  static Meter *of(layout::Thread &Me);
  /// Null if the thread has none yet.
  static Meter *find(const layout::Thread &Any);

  /// Gives what the counters have gained to the path that was measured, and goes on with Next.
  void moveTo(layout::Node &Next);
  /// Gives up the descriptors, as the thread is ending.
  void stop();
  /// For any thread: notes how far the counters have come. The watcher has no descriptors for it.
  void peek(const layout::Thread &Owner, bool WithEvents);

  /// For any thread: what the counters gain during a pause goes to no path.
  void setPaused(const layout::Thread &Owner, bool Pauses);

  layout::Node *measured() const { return Record.Measured; }
  uint64_t lastReadTicks() const { return LastReadTicks; }
  /// Whether the budget has room for the two reads of the call that Callee is getting.
  bool affords(const layout::Node &Callee, uint64_t Now);

private:
  using Values = uint64_t[layout::MaxMetrics];

  void start(const layout::Thread &Me);
  void openEvents();
  void readOwn(Values &Into);
  void readOther(const layout::Thread &Owner, bool WithEvents, Values &Into);
  void hidePauses(Values &Counts) const;
  bool addEvents(Values &Into);
  void noteCost(uint64_t Began);

  layout::ThreadMetrics Record;
  layout::MetricReading Readings[layout::MaxMetrics];
  // The rest is runtime only.
  Values EventBases; // where the counters stood when their events were opened
  Values PausedAt;   // where they stood when the present pause began
  Values Hidden;     // what they gained in earlier pauses
  PerfGroup Events;
  uint64_t StartTicks;
  uint64_t LastReadTicks;
  uint64_t CheapestRead;
  uint64_t BudgetUsed;
  uint32_t Member; // which of the threads that have used the record it counts
  uint32_t OpeningsLeft;
  bool IsPaused;
};

/// Null if it has none, and there is no memory for it.
layout::PathMetrics *metricsOf(layout::Thread &Me, layout::Node &Path);

/// The ticks that reads may take in adaptive mode, in the time between two clock reads.
uint64_t budgetBetween(uint64_t Start, uint64_t Now);
/// A read that takes more times as long as the quickest was off its processor, and counts as this.
constexpr uint64_t MostCostSpread = 4;

} // namespace tally::rt

#endif
