// The views that rest on samples: CPU time apart from waiting, and source lines.

#ifndef TALLY_DRIVER_REPORTS_SAMPLES_SAMPLES_H
#define TALLY_DRIVER_REPORTS_SAMPLES_SAMPLES_H

#include "driver/reports/report.h"

namespace tally::reports {

/// The lines of the heading with the three sums, and what they say about the machine.
void writeTimeSums(Printer &Out);
/// The functions that used the processors, then where threads waited.
void writeCpuAndWaits(Printer &Out, analysis::Threads Scope);

void writeLines(Printer &Out, analysis::Threads Scope);
void writeLinesCsv(CsvWriter &Out, analysis::Threads Scope);
void writeLinesJson(JsonWriter &Json, analysis::Threads Scope);

void putTimeSums(FieldWriter &Out, const model::ThreadTimes &Sums, bool AreKnown);

} // namespace tally::reports

#endif
