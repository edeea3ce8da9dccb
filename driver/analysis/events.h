// The events of all threads and processes as one sequence.

#ifndef TALLY_DRIVER_ANALYSIS_EVENTS_H
#define TALLY_DRIVER_ANALYSIS_EVENTS_H

#include "driver/model/names.h"

namespace tally::analysis {

struct EventRow {
  uint64_t TimeNs; // since the first of the processes started
  const model::Process *Of;
  const model::Event *What;
};

/// Oldest first.
std::vector<EventRow> mergeEvents(const model::Profile &Whole);
uint64_t countOverwrittenEvents(const model::Profile &Whole);
/// When the first of the processes started.
uint64_t firstUnixNsOf(const model::Profile &Whole);
/// What was logged, or the full name of the function that was entered or left. Any bytes.
llvm::StringRef textOf(const model::Event &One, model::Names &Names);

} // namespace tally::analysis

#endif
