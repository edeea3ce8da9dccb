// The one entry to all views of a profile.

#ifndef TALLY_DRIVER_REPORTS_REPORT_H
#define TALLY_DRIVER_REPORTS_REPORT_H

#include "driver/render/figures.h"
#include "driver/render/printer.h"

namespace tally::reports {

using namespace render;

/// Writes nothing if it fails.
llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out, analysis::Rereader ReadAgain = {});

} // namespace tally::reports

#endif
