// The one entry to all views of a profile, and its three formats.

#ifndef TALLY_DRIVER_REPORTS_REPORT_H
#define TALLY_DRIVER_REPORTS_REPORT_H

#include "driver/render/printer.h"

namespace tally::reports {

using namespace render;

/// Writes nothing if it fails.
llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out);

void writeText(const Report &Subject, llvm::raw_ostream &Stream);
void writeJson(const Report &Subject, llvm::raw_ostream &Out);
void writeCsv(const Report &Subject, llvm::raw_ostream &Out);

} // namespace tally::reports

#endif
