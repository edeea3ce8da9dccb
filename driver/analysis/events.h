// The events of all threads and processes as one sequence.

#ifndef TALLY_DRIVER_ANALYSIS_EVENTS_H
#define TALLY_DRIVER_ANALYSIS_EVENTS_H

#include "driver/analysis/query.h"

namespace tally::analysis {

/// What a blank row points to.
inline const model::Process NoProcess = {};
inline const model::Event NoEvent = {};

struct EventRow {
  uint64_t TimeNs = 0; // since the first of the processes started
  const model::Process *Of = &NoProcess;
  const model::Event *What = &NoEvent;
};

/// The newest of those that Wanted keeps, oldest first.
Shown<EventRow> selectEvents(const model::Profile &Whole, const Query &Wanted, model::Names &Names);
uint64_t countOverwrittenEvents(const model::Profile &Whole);
/// When the first of the processes started.
uint64_t firstUnixNsOf(const model::Profile &Whole);
/// What was logged, or the full name of the function that was entered or left. Any bytes.
llvm::StringRef textOf(const model::Event &One, model::Names &Names);

} // namespace tally::analysis

#endif
