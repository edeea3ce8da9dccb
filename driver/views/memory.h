// The view of memory, in each format.

#ifndef TALLY_DRIVER_VIEWS_MEMORY_H
#define TALLY_DRIVER_VIEWS_MEMORY_H

#include "driver/views/page.h"

#include "llvm/Support/JSON.h"

namespace tally::views {

/// "1.50 MiB"
std::string bytesText(uint64_t Bytes);
llvm::StringRef keywordOf(model::BinaryState State);
inline llvm::StringRef keywordOf(layout::LimitKind Kind) {
  return layout::LimitNames[static_cast<size_t>(Kind)];
}
/// "main > load > read", with the names that NameOf gives.
std::string pathText(const model::Growth &Entry,
                     llvm::function_ref<llvm::StringRef(model::FunctionId)> NameOf);

void writeMemory(Page &Out);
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

} // namespace tally::views

#endif
