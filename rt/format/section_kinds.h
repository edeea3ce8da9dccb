// The kinds of optional record. Files hold these numbers, so a number is never used again.

#ifndef TALLY_RT_FORMAT_SECTION_KINDS_H
#define TALLY_RT_FORMAT_SECTION_KINDS_H

#include "rt/format/layout.h"

namespace tally::layout {

/// Each has the name of its record, whose member `Is` names it in turn.
enum class SectionKind : uint32_t {
  // Among the header's sections.
  MemorySamples = 1,
  MappedFile = 2,
  HeapTotals = 17,
  MetricSet = 64,
  LastReset = 67,
  MpiRank = 80,
  MpiTimeline = 81,
  JobFamily = 82,
  About = 96,
  Sampling = 112,
  LightCode = 128,
  AliasSet = 130,
  LockRecording = 160,
  IoRecording = 164,
  LatencyNames = 168,
  LiveCopy = 172,
  // Among a thread's.
  FaultSet = 33,
  EventRing = 48,
  ThreadMetrics = 65,
  ThreadTimes = 113,
  StackShares = 114,
  LightCounters = 129,
  OpenMpThread = 83,
  ThreadLocks = 161,
  ThreadIo = 165,
  ThreadLatencies = 169,
  // Among a node's.
  HeapAccount = 16,
  ValueSet = 32,
  PathMetrics = 66,
  FollowedPath = 170,
};

} // namespace tally::layout

#endif
