// The flight recorder's events in a report.

#ifndef TALLY_DRIVER_REPORTS_EVENTS_EVENTS_H
#define TALLY_DRIVER_REPORTS_EVENTS_EVENTS_H

#include "driver/analysis/events.h"
#include "driver/reports/report.h"

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace tally::reports {

/// The newest of those that the options ask for, oldest first.
analysis::Shown<analysis::EventRow> selectEvents(const Report &Subject);

void writeEvents(Printer &Out);
void writeEventKeys(const Report &Subject, llvm::json::OStream &Json);

} // namespace tally::reports

#endif
