// Turns the arguments that a wrapper was given into the arguments for Clang.

#ifndef TALLY_DRIVER_WRAPPER_REWRITE_H
#define TALLY_DRIVER_WRAPPER_REWRITE_H

#include "driver/wrapper/arguments.h"
#include "driver/wrapper/own_options.h"
#include "driver/wrapper/toolchain.h"

#include <optional>

namespace tally::wrapper {

struct Rewritten {
  Arguments Args;
  OwnOptions Options;
  std::optional<Diagnostic> Warning;
  std::optional<Diagnostic> LikelyFailure; ///< What to say if the compiler does fail.
  std::optional<Diagnostic> Error;         ///< If set, the rest means nothing.
};

/// Keeps all of the user's arguments in their order, less the wrapper's own, and adds Tally's
/// around them. Response files must be expanded already. Unless IsWhole, the command may get more
/// arguments that Tally never sees.
Rewritten rewrite(const Arguments &Args, const Toolchain &Tools, bool IsWhole = true);

} // namespace tally::wrapper

#endif
