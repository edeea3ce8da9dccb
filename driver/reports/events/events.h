// The flight recorder's events in a report.

#ifndef TALLY_DRIVER_REPORTS_EVENTS_EVENTS_H
#define TALLY_DRIVER_REPORTS_EVENTS_EVENTS_H

#include "driver/reports/report.h"

namespace tally::reports {

void writeEvents(Printer &Out, analysis::Threads Scope);
void writeEventsCsv(CsvWriter &Out, analysis::Threads Scope);
void putEvents(JsonWriter &Json);

} // namespace tally::reports

#endif
