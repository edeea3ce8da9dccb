// The view of memory, in each format.

#ifndef TALLY_DRIVER_REPORTS_MEMORY_MEMORY_H
#define TALLY_DRIVER_REPORTS_MEMORY_MEMORY_H

#include "driver/analysis/memory.h"
#include "driver/reports/report.h"

namespace tally::analysis {
struct HeapLineRow;
} // namespace tally::analysis

namespace tally::reports {

void writeMemory(Printer &Out, analysis::Threads Scope);
/// The part of the text that tells of failed allocations and of who holds the heap.
void writeHeap(Printer &Out, analysis::Threads Scope);

/// By --sort, or else by what they held at the peak.
bool comesFirstInHeap(const Report &Subject, const model::HeapCounts &A,
                      const model::HeapCounts &B);
/// In that order, and filtered, but not cut to --top.
std::vector<analysis::HeapLineRow> selectHeapLines(const Report &Subject, analysis::Threads Scope);
void writeHeapLines(Printer &Out, analysis::Threads Scope);
void putHeapLine(FieldWriter &Out, const analysis::HeapLineRow &Row);
/// Visit takes each figure's key, its line and its value.
void visitHeapLines(const Report &Subject,
                    llvm::function_ref<void(const char *, llvm::StringRef, uint64_t)> Visit);

void writeMemoryCsv(CsvWriter &Out, analysis::Threads Scope);
/// All the keys of the JSON's `memory`.
void putMemory(JsonWriter &Json);
/// Those of its keys that one sample gives, or the sum of several.
void putResident(JsonWriter &Json, const model::Memory &Sample);
/// The keys of its `heap`, which has none without heap accounting.
void putHeapTotals(JsonWriter &Json);

} // namespace tally::reports

#endif
