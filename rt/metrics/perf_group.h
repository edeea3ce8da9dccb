// One thread's perf events, which are counted and read together.
//
// Their descriptors are the program's to close or to reuse, so each is checked before it is
// touched. They keep to the top quarter of the numbers that the program may have, and close on
// exec.

#ifndef TALLY_RT_METRICS_PERF_GROUP_H
#define TALLY_RT_METRICS_PERF_GROUP_H

#include "rt/format/metrics.h"

namespace tally::rt {

/// Empty when zeroed.
class PerfGroup {
public:
  /// Counts the calling thread. Returns the negated error number on failure.
  long add(const layout::MetricKind &Kind, bool IsUserOnly);
  void start();
  void close();
  bool isEmpty() const { return Count == 0; }

  struct Reading {
    uint64_t Count;
    uint64_t EnabledNs;
    uint64_t RunningNs; // less, if the group had to take turns with other users of the counters
    uint64_t Values[layout::MaxMetrics];
  };
  /// False if the group is empty, or the program has closed any of it.
  bool read(Reading &Into) const;

private:
  uint32_t Count;
  int32_t Descriptors[layout::MaxMetrics];
  uint64_t Ids[layout::MaxMetrics];
};

/// A forked child has a copy of the descriptors of all its parent's threads.
void closeInheritedGroups();

} // namespace tally::rt

#endif
