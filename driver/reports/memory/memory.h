// The view of memory, in each format.

#ifndef TALLY_DRIVER_REPORTS_MEMORY_MEMORY_H
#define TALLY_DRIVER_REPORTS_MEMORY_MEMORY_H

#include "driver/analysis/memory.h"
#include "driver/reports/report.h"

#include "llvm/Support/JSON.h"

namespace tally::reports {

void writeMemory(Printer &Out);
/// The keys of the JSON's `memory` that add up the processes' last samples.
void writeMemoryTotals(const model::Profile &Whole, llvm::json::OStream &Json);
/// The keys of the JSON's `memory` that come from samples and binaries.
void writeMemoryKeys(const Report &Subject, llvm::json::OStream &Json);

/// One figure, for CSV.
struct MemoryRow {
  std::optional<int32_t> Pid;
  llvm::StringRef Table;
  llvm::StringRef Name;
  llvm::StringRef Place; // a file, a thread id or a time
  uint64_t Value;
};
void forEachMemoryRow(const Report &Subject, llvm::function_ref<void(const MemoryRow &)> Visit);

} // namespace tally::reports

#endif
