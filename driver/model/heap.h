// What heap accounting knows of call paths and of processes.

#ifndef TALLY_DRIVER_MODEL_HEAP_H
#define TALLY_DRIVER_MODEL_HEAP_H

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tally::model {

struct HeapCounts {
  uint64_t Allocations = 0;
  uint64_t Bytes = 0;
  uint64_t LiveBlocks = 0;
  uint64_t LiveBytes = 0;
  uint64_t PeakBytes = 0;  // live when its process's heap was at its largest
  uint64_t ShortLived = 0; // the blocks that their thread freed before it allocated another
};

inline HeapCounts &operator+=(HeapCounts &Sum, const HeapCounts &More) {
  Sum.Allocations += More.Allocations;
  Sum.Bytes += More.Bytes;
  Sum.LiveBlocks += More.LiveBlocks;
  Sum.LiveBytes += More.LiveBytes;
  Sum.PeakBytes += More.PeakBytes;
  Sum.ShortLived += More.ShortLived;
  return Sum;
}

/// What one line of the source allocated.
struct HeapLine {
  llvm::StringRef File; // interned
  uint32_t Line = 0;    // 0 if it is unknown
  bool IsPool = false;  // the program reported these blocks itself
  HeapCounts Sum;
};

/// What a path, or many together, allocated itself or through code without probes.
struct HeapFigures : HeapCounts {
  uint64_t Failures = 0;
  uint64_t FailedBytes = 0;    // the largest of the paths' last failures, or 0 if unknown
  std::vector<uint64_t> Sizes; // allocations by layout::sizeClassOf(), up to the last class used
  std::vector<HeapLine> Lines; // the counts leave out a pool that is cut from other blocks
};

HeapFigures &operator+=(HeapFigures &Sum, const HeapFigures &More);

struct HeapAccounting {
  bool IsOn = false;
  bool HasLifetimes = false; // a profile of format 1 has no short-lived blocks
  uint64_t PeakMargin = 0;
  uint64_t LostBlocks = 0;
};

} // namespace tally::model

#endif
