// The part of `tally run` that is for programs without probes: getting the runtime into them,
// keeping their launchers out of the report, and saying why a program got no profile.

#ifndef TALLY_DRIVER_COMMANDS_PRELOADING_H
#define TALLY_DRIVER_COMMANDS_PRELOADING_H

#include "driver/reader/runs/runs.h"
#include "driver/support/problem.h"

#include <optional>
#include <string>
#include <vector>

namespace tally::commands {

/// Sets the variables by which the processes that this one starts get the runtime.
llvm::Error preloadRuntime();

/// Deletes the profiles of processes without probes that did little but start another program, and
/// of the system's small tools that a script has used. Files are those of a run that has ended.
void dropLaunchers(reader::Run &Files);

/// Why the runtime cannot be loaded into a program that Command names, if there is such a one.
std::optional<Problem> findObstacleToPreloading(const std::vector<std::string> &Command);

} // namespace tally::commands

#endif
