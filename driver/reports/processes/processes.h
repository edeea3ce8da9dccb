// What ran, and how it ended.

#ifndef TALLY_DRIVER_REPORTS_PROCESSES_PROCESSES_H
#define TALLY_DRIVER_REPORTS_PROCESSES_PROCESSES_H

#include "driver/reports/report.h"

namespace tally::reports {

void writeHeading(Printer &Out);
void writeLastSeen(Printer &Out);

void putProcess(JsonWriter &Json, const model::Process &One);
void putThread(JsonWriter &Json, const model::Thread &One);

} // namespace tally::reports

#endif
