// Adds up the heap and the resident memory of threads and processes.

#ifndef TALLY_DRIVER_ANALYSIS_MEMORY_H
#define TALLY_DRIVER_ANALYSIS_MEMORY_H

#include "driver/analysis/sums.h"

namespace tally::analysis {

model::HeapFigures sumHeap(Threads Scope);
model::HeapAccounting sumAccounting(const model::Profile &Whole);
bool hasHeap(const model::Profile &Whole);

/// The memory of Tally's own records, by layout::Part, and last what is reserved but unused.
std::array<uint64_t, layout::PartCount + 1> sumToolBytes(llvm::ArrayRef<model::Process> Processes);
/// The totals of the processes' last samples, without their files, timelines or growth.
model::Memory sumResident(const model::Profile &Whole);

} // namespace tally::analysis

#endif
