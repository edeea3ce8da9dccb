// One row for each function, out of the figures of call paths.

#ifndef TALLY_RT_PRINT_ROWS_H
#define TALLY_RT_PRINT_ROWS_H

#include "rt/format/thread_walk.h"
#include "rt/print/scratch_vector.h"

namespace tally::rt {

struct Row {
  const layout::Function *Fn; // null for the time outside probed code
  uint64_t Calls;
  uint64_t ChildCalls;
  uint64_t SelfNs;
  uint64_t TotalNs;
  bool SelfIsEstimated;
  bool TotalIsEstimated;
};

inline bool isNative(const Row &Entry) {
  return Entry.Fn && (Entry.Fn->Flags & layout::FunctionIsNative) != 0;
}

using Rows = ScratchVector<Row>;

Rows rowsOf(const ThreadFigures<ScratchVector> &Figures);
/// Adds up the rows of each function, and puts the most self time, then the most calls, first.
void mergeAndRank(Rows &Table);

} // namespace tally::rt

#endif
