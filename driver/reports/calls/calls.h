// The views of functions, call paths, callers and callees, kinds and sites.

#ifndef TALLY_DRIVER_REPORTS_CALLS_CALLS_H
#define TALLY_DRIVER_REPORTS_CALLS_CALLS_H

#include "driver/reports/report.h"

namespace tally::reports {

void writeFunctions(Printer &Out, analysis::Threads Scope);
void writeTree(Printer &Out, analysis::Threads Scope);
void writeNeighbours(Printer &Out, analysis::Threads Scope);
void writeKindTotals(Printer &Out, analysis::Threads Scope);
void writeKinds(Printer &Out, analysis::Threads Scope);
void writeSites(Printer &Out, analysis::Threads Scope);

} // namespace tally::reports

#endif
