// The wrappers as launchers: `tally-cc [ccache] COMPILER ARGS`, as CMake runs them.

#ifndef TALLY_DRIVER_WRAPPER_LAUNCHER_H
#define TALLY_DRIVER_WRAPPER_LAUNCHER_H

#include "driver/wrapper/toolchain.h"

#include <optional>

namespace tally::wrapper {

struct Launch {
  std::string Cache; ///< The program that is to run the compiler, or empty.
  Toolchain Tools;
  std::optional<Diagnostic> Error;
};

/// Takes a compiler cache and a compiler off the front of Args, if they are there. The compiler
/// then stands in for Tally's own Clang, provided that it can load the plugin.
Launch takeLaunched(Arguments &Args, Language Driver);

} // namespace tally::wrapper

#endif
