// The figures of heap accounting, in each format.

#ifndef TALLY_DRIVER_REPORTS_MEMORY_HEAP_H
#define TALLY_DRIVER_REPORTS_MEMORY_HEAP_H

#include "driver/analysis/memory.h"
#include "driver/reports/report.h"
#include "rt/heap/records.h"

#include "llvm/Support/JSON.h"

namespace tally::reports {

/// The JSON keys, and CSV columns, that a function or a path has with heap accounting.
constexpr std::pair<const char *, uint64_t model::HeapFigures::*> HeapColumns[] = {
    {"alloc_count", &model::HeapFigures::Allocations},
    {"alloc_bytes", &model::HeapFigures::Bytes},
    {"live_blocks", &model::HeapFigures::LiveBlocks},
    {"live_bytes", &model::HeapFigures::LiveBytes},
    {"peak_bytes", &model::HeapFigures::PeakBytes},
    {"failed_allocs", &model::HeapFigures::Failures}};

/// Those keys, and the histogram of sizes.
void writeHeapKeys(llvm::json::OStream &Json, const model::HeapFigures &Heap);
/// The keys of memory.heap that accounting gives, if there was any.
void writeHeapTotals(llvm::json::OStream &Json, const Report &Subject);

/// The part of --memory that tells of failed allocations and of who holds the heap.
void writeHeap(Printer &Out, analysis::Threads Scope);

} // namespace tally::reports

#endif
