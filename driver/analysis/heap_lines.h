// Charges the heap to lines of the source, looking through the functions that only allocate for
// their callers.

#ifndef TALLY_DRIVER_ANALYSIS_HEAP_LINES_H
#define TALLY_DRIVER_ANALYSIS_HEAP_LINES_H

#include "driver/analysis/sums.h"
#include "driver/model/names.h"

namespace tally::analysis {

struct HeapLineRow {
  model::FunctionId Fn = model::Unprobed;
  llvm::StringRef File;
  /// All calls from one function to a wrapper share a path, so a row may have several lines.
  std::vector<uint32_t> Lines;
  model::FunctionId Through = model::Unprobed; // the wrapper that those lines call, if any
  bool IsPool = false;
  model::HeapCounts Sum;
};

/// In no order. They add up to the whole heap.
std::vector<HeapLineRow> sumHeapLines(Threads Scope, model::Names &Names);

/// A note if the accounted heap explains little of the processes' anonymous memory.
void addNoteOnHeap(const model::Profile &Whole, std::vector<std::string> &Notes);

} // namespace tally::analysis

#endif
