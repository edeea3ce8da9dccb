// What heap accounting knows of call paths and of processes.

#ifndef TALLY_DRIVER_MODEL_HEAP_H
#define TALLY_DRIVER_MODEL_HEAP_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tally::model {

/// What a path, or many together, allocated itself or through code without probes.
struct HeapFigures {
  uint64_t Allocations = 0;
  uint64_t Bytes = 0;
  uint64_t LiveBlocks = 0;
  uint64_t LiveBytes = 0;
  uint64_t PeakBytes = 0; // live when its process's heap was at its largest
  uint64_t Failures = 0;
  uint64_t FailedBytes = 0;    // the largest of the paths' last failures, or 0 if unknown
  std::vector<uint64_t> Sizes; // allocations by layout::sizeClassOf(), up to the last class used
};

inline HeapFigures &operator+=(HeapFigures &Sum, const HeapFigures &More) {
  Sum.Allocations += More.Allocations;
  Sum.Bytes += More.Bytes;
  Sum.LiveBlocks += More.LiveBlocks;
  Sum.LiveBytes += More.LiveBytes;
  Sum.PeakBytes += More.PeakBytes;
  Sum.Failures += More.Failures;
  Sum.FailedBytes = std::max(Sum.FailedBytes, More.FailedBytes);
  Sum.Sizes.resize(std::max(Sum.Sizes.size(), More.Sizes.size()));
  for (size_t Class = 0; Class < More.Sizes.size(); ++Class)
    Sum.Sizes[Class] += More.Sizes[Class];
  return Sum;
}

struct HeapAccounting {
  bool IsOn = false;
  uint64_t PeakMargin = 0;
  uint64_t LostBlocks = 0;
};

} // namespace tally::model

#endif
