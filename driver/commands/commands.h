// The subcommands of tally. Each prints its own errors and returns the exit status.

#ifndef TALLY_DRIVER_COMMANDS_COMMANDS_H
#define TALLY_DRIVER_COMMANDS_COMMANDS_H

#include "driver/reader/runs.h"
#include "driver/views/report.h"

namespace tally::commands {

constexpr int FailureStatus = 1;
constexpr int UsageStatus = 2;

/// Whether a report could be written to the file of -o, so that no run is wasted.
llvm::Error checkOutputFile(const std::string &Path);

/// Writes the report of the chosen files to the file of -o, or else to an open file descriptor.
int report(const reader::Selection &Chosen, const views::ReportOptions &Options, int Descriptor);

/// Runs a program and reports on stderr. If a signal ends the program, it ends this process too.
int run(const std::vector<std::string> &Command, const views::ReportOptions &Options);

} // namespace tally::commands

#endif
