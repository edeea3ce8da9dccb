// The sums of what samples say.

#include "driver/model/samples.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace tally::model {

namespace {

bool comesFirst(const Hit &A, const Hit &B) { return A.At < B.At; }

void addUpNeighbours(std::vector<Hit> &Sorted) {
  size_t Count = 0;
  for (const Hit &Next : Sorted) {
    if (Count != 0 && Sorted[Count - 1].At == Next.At) {
      Sorted[Count - 1].CpuNs += Next.CpuNs;
      Sorted[Count - 1].Samples += Next.Samples;
    } else {
      Sorted[Count++] = Next;
    }
  }
  Sorted.resize(Count);
}

} // namespace

void mergeHits(std::vector<Hit> &Hits) {
  llvm::sort(Hits, comesFirst);
  addUpNeighbours(Hits);
}

CpuFigures &operator+=(CpuFigures &Sum, const CpuFigures &More) {
  Sum.Ns += More.Ns;
  Sum.TotalNs += More.TotalNs;
  Sum.RunnableNs += More.RunnableNs;
  Sum.BlockedNs += More.BlockedNs;
  Sum.IdleNs += More.IdleNs;
  Sum.Samples += More.Samples;
  Sum.TotalSamples += More.TotalSamples;
  Sum.ClockedNs += More.ClockedNs;
  if (!More.Hits.empty()) {
    auto Added = Sum.Hits.insert(Sum.Hits.end(), More.Hits.begin(), More.Hits.end());
    std::inplace_merge(Sum.Hits.begin(), Added, Sum.Hits.end(), comesFirst);
    addUpNeighbours(Sum.Hits);
  }
  return Sum;
}

ThreadTimes &operator+=(ThreadTimes &Sum, const ThreadTimes &More) {
  Sum.CpuNs += More.CpuNs;
  Sum.RunnableNs += More.RunnableNs;
  Sum.BlockedNs += More.BlockedNs;
  Sum.StoppedNs += More.StoppedNs;
  Sum.StalledNs += More.StalledNs;
  return Sum;
}

} // namespace tally::model
