// The view of latencies, in each format. docs/latency.md lists the keys.

#ifndef TALLY_DRIVER_REPORTS_LATENCY_LATENCY_H
#define TALLY_DRIVER_REPORTS_LATENCY_LATENCY_H

#include "driver/reports/report.h"

namespace tally::analysis {
struct LatencyRow;
} // namespace tally::analysis

namespace tally::reports {

void writeLatencies(Printer &Out, analysis::Threads Scope);
void writeLatenciesCsv(CsvWriter &Out, analysis::Threads Scope);
void putLatency(FieldWriter &Out, const analysis::LatencyRow &Row);
void putLatencies(JsonWriter &Json);

} // namespace tally::reports

#endif
