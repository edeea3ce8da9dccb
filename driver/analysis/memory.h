// Adds up the heap and the resident memory of threads and processes.

#ifndef TALLY_DRIVER_ANALYSIS_MEMORY_H
#define TALLY_DRIVER_ANALYSIS_MEMORY_H

#include "driver/analysis/sums.h"

namespace tally::analysis {

model::HeapFigures sumHeap(Threads Scope);
model::HeapAccounting sumAccounting(const model::Profile &Whole);
bool hasHeapFigures(const model::Profile &Whole);

/// The totals of the processes' last samples, without their files, timelines or growth.
model::Memory sumResident(const model::Profile &Whole);

} // namespace tally::analysis

#endif
