// Command lines as the system sees them: response files in, a new program out.

#ifndef TALLY_DRIVER_WRAPPER_COMMAND_LINE_H
#define TALLY_DRIVER_WRAPPER_COMMAND_LINE_H

#include "driver/wrapper/arguments.h"

#include <optional>
#include <system_error>

namespace tally::wrapper {

/// Replaces each @file with the arguments in it, as Clang would, or says why it cannot.
std::optional<Diagnostic> expandResponseFiles(Arguments &Args);

/// The command as one line that a POSIX shell would run unchanged.
std::string shellCommand(const std::string &Program, const Arguments &Args);

/// Replaces this process with the program, and so returns only if that fails.
std::error_code execute(const std::string &Program, const Arguments &Args);

} // namespace tally::wrapper

#endif
