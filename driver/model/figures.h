// The figures of a call path, and how those of several paths add up. analysis/figures.cpp says
// where each is shown.

#ifndef TALLY_DRIVER_MODEL_FIGURES_H
#define TALLY_DRIVER_MODEL_FIGURES_H

#include "driver/model/heap.h"
#include "driver/model/metrics.h"
#include "driver/model/regions.h"
#include "driver/model/samples.h"

namespace tally::model {

/// What is known of a path, or of many together.
struct Figures {
  uint64_t Calls = 0;
  uint64_t ChildCalls = 0;
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0;
  uint64_t OverheadNs = 0;  // the part of SelfNs that the probes took, by estimate
  uint64_t SelfSamples = 0; // what the times rest on, if they are estimated
  uint64_t TotalSamples = 0;
  uint64_t ShortestNs = 0; // 0 if no call was seen to end
  uint64_t LongestNs = 0;
  bool AllTimed = true;
  bool LacksShortest = false; // in a recursion, a call's end went unseen
  bool SelfIsEstimated = false;
  bool TotalIsEstimated = false;
  bool LacksCount = false;       // only samples saw it, or some of the paths in a sum
  bool LacksCountsBelow = false; // light probes have not counted by path the calls that it made
  bool HasLightCount = false;    // some of its calls are from a light site
  CpuFigures Cpu;
  HeapFigures Heap;
  MetricFigures Metrics;
  std::vector<Value> Values; // by name
};

/// Whether nobody counted its calls, which are then absent and not zero.
inline bool isOnlySampled(const Figures &Sum) { return Sum.LacksCount && Sum.Calls == 0; }

inline bool hasLongest(const Figures &Sum) { return Sum.AllTimed && Sum.LongestNs != 0; }
inline bool hasShortest(const Figures &Sum) {
  return Sum.AllTimed && !Sum.LacksShortest && Sum.ShortestNs != 0;
}

inline Figures &operator+=(Figures &Sum, const Figures &More) {
  Sum.Calls += More.Calls;
  Sum.ChildCalls += More.ChildCalls;
  Sum.SelfNs += More.SelfNs;
  Sum.TotalNs += More.TotalNs;
  Sum.OverheadNs += More.OverheadNs;
  Sum.SelfSamples += More.SelfSamples;
  Sum.TotalSamples += More.TotalSamples;
  if (More.ShortestNs != 0 && (Sum.ShortestNs == 0 || More.ShortestNs < Sum.ShortestNs))
    Sum.ShortestNs = More.ShortestNs;
  Sum.LongestNs = std::max(Sum.LongestNs, More.LongestNs);
  Sum.AllTimed &= More.AllTimed;
  Sum.LacksShortest |= More.LacksShortest;
  Sum.SelfIsEstimated |= More.SelfIsEstimated;
  Sum.TotalIsEstimated |= More.TotalIsEstimated;
  Sum.LacksCount |= More.LacksCount;
  Sum.LacksCountsBelow |= More.LacksCountsBelow;
  Sum.HasLightCount |= More.HasLightCount;
  Sum.Cpu += More.Cpu;
  Sum.Heap += More.Heap;
  for (const Value &One : More.Values)
    addValue(Sum.Values, One);
  Sum.Metrics += More.Metrics;
  return Sum;
}

} // namespace tally::model

#endif
