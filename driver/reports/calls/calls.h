// The views of functions, call paths, callers and callees, kinds and sites.

#ifndef TALLY_DRIVER_REPORTS_CALLS_CALLS_H
#define TALLY_DRIVER_REPORTS_CALLS_CALLS_H

#include "driver/reports/report.h"

namespace tally::reports {

/// The lines that join each row to its parent. Past MaxDepth, a row's depth is written out.
std::vector<std::string> drawBranches(const std::vector<analysis::TreeRow> &Rows, size_t MaxDepth);
/// Whether the default view is that of CPU time and waits, and not that of wall time.
bool showsCpuFirst(const Report &Subject);

void writeFunctions(Printer &Out, analysis::Threads Scope);
void writeTree(Printer &Out, analysis::Threads Scope);
void writeNeighbours(Printer &Out, analysis::Threads Scope);
void writeKindTotals(Printer &Out, analysis::Threads Scope);
void writeKinds(Printer &Out, analysis::Threads Scope);
void writeSites(Printer &Out, analysis::Threads Scope);

void writeFunctionsCsv(CsvWriter &Out, analysis::Threads Scope);
void writeTreeCsv(CsvWriter &Out, analysis::Threads Scope);
void writeNeighboursCsv(CsvWriter &Out, analysis::Threads Scope);
void writeKindsCsv(CsvWriter &Out, analysis::Threads Scope);
void writeSitesCsv(CsvWriter &Out, analysis::Threads Scope);

void putFunctions(JsonWriter &Json, analysis::Threads Scope);
void putSitesAndKinds(JsonWriter &Json);
void writeTreeJson(JsonWriter &Json, analysis::Threads Scope);
void writeNeighboursJson(JsonWriter &Json, analysis::Threads Scope);

} // namespace tally::reports

#endif
