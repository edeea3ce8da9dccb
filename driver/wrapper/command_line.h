// Command lines as the system sees them: response files in, a new program out.

#ifndef TALLY_DRIVER_WRAPPER_COMMAND_LINE_H
#define TALLY_DRIVER_WRAPPER_COMMAND_LINE_H

#include "driver/wrapper/arguments.h"

#include <optional>
#include <system_error>

namespace tally::wrapper {

/// Replaces each @file with the arguments in it, as Clang would, or says why it cannot.
std::optional<Diagnostic> expandResponseFiles(Arguments &Args);

/// One line that a POSIX shell would split into these words.
std::string shellWords(const Arguments &Words);

/// Replaces this process with Command, whose first word is a path, and gives it Args too. Returns
/// only if that fails.
std::error_code execute(const Arguments &Command, const Arguments &Args);

} // namespace tally::wrapper

#endif
