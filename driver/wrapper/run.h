// The whole of a wrapper, from its arguments to Clang.

#ifndef TALLY_DRIVER_WRAPPER_RUN_H
#define TALLY_DRIVER_WRAPPER_RUN_H

#include "driver/wrapper/arguments.h"

namespace tally::wrapper {

/// Becomes Clang, or returns an exit status if there is no Clang to run or no need to run it.
int run(Language Driver, Arguments Args);

} // namespace tally::wrapper

#endif
