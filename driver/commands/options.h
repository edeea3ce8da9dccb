// What other commands share with `tally report`: its table of options, and the report itself.

#ifndef TALLY_DRIVER_COMMANDS_OPTIONS_H
#define TALLY_DRIVER_COMMANDS_OPTIONS_H

#include "driver/commands/command.h"
#include "driver/reader/runs/runs.h"
#include "driver/reports/report.h"

namespace tally::commands {

llvm::ArrayRef<OptionFor<render::ReportOptions>> reportOptions();

llvm::Expected<render::ReportOptions> applyOptions(const GivenOptions &Given);

/// Also checks that the file of -o could be written, so that no run is wasted.
llvm::Expected<render::ReportOptions> checkedReportOptions(const GivenOptions &Given);

/// Writes the report of the chosen files to the file of -o, or else to an open file descriptor.
int report(const reader::Selection &Chosen, render::ReportOptions Options, int Descriptor);

} // namespace tally::commands

#endif
