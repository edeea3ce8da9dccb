// The options of `tally report` and `tally run`: one table, and what each does with its value.

#ifndef TALLY_DRIVER_COMMANDS_OPTIONS_H
#define TALLY_DRIVER_COMMANDS_OPTIONS_H

#include "driver/commands/command.h"
#include "driver/reports/report.h"

namespace tally::commands {

llvm::ArrayRef<OptionFor<render::ReportOptions>> reportOptions();

llvm::Expected<render::ReportOptions> applyOptions(const GivenOptions &Given);

} // namespace tally::commands

#endif
