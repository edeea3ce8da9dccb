// The whole of a wrapper, from its arguments to Clang.

#ifndef TALLY_DRIVER_WRAPPER_RUN_H
#define TALLY_DRIVER_WRAPPER_RUN_H

#include "driver/wrapper/arguments.h"

namespace tally::wrapper {

/// Becomes Clang, or returns an exit status if there is no Clang to run or no need to run it.
int run(Language Driver, Arguments Args);

/// Runs clang-scan-deps, with which CMake learns what modules a C++20 source imports. It reads the
/// compile command after "--" without running it, so it gets the one that a wrapper would run.
int runScanner(Arguments Args);

} // namespace tally::wrapper

#endif
