// What ran, and how it ended.

#ifndef TALLY_DRIVER_REPORTS_PROCESSES_PROCESSES_H
#define TALLY_DRIVER_REPORTS_PROCESSES_PROCESSES_H

#include "driver/reports/report.h"

namespace tally::reports {

/// Whether a process was stopped, or is still running, rather than having ended by its own choice.
bool wasCutShort(model::Ending Ended);
/// "was ended by signal 11 (Segmentation fault)"
std::string howItEnded(const model::Process &One);

/// Of the CPU time where that is known, and else of the wall time. It is an estimate.
double probeShareOf(const Report &Subject);

void writeHeading(Printer &Out);
void writeLastSeen(Printer &Out);

void putProcess(JsonWriter &Json, const model::Process &One);
void putThread(JsonWriter &Json, const model::Thread &One);

} // namespace tally::reports

#endif
