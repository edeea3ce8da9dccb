// The view of OpenMP's parallel regions, in each format.

#ifndef TALLY_DRIVER_REPORTS_OPENMP_OPENMP_H
#define TALLY_DRIVER_REPORTS_OPENMP_OPENMP_H

#include "driver/reports/report.h"

namespace tally::reports {

void writeOpenMp(Printer &Out, analysis::Threads Scope);
/// One line for the heading of any other view; nothing for a run without parallel regions.
void writeOpenMpSummary(Printer &Out);
void writeOpenMpCsv(CsvWriter &Out, analysis::Threads Scope);
void writeOpenMpJson(JsonWriter &Json, analysis::Threads Scope);

} // namespace tally::reports

#endif
