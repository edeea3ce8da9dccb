// Flang takes few of Clang's options, so what Tally adds to a command has to be put in other words.

#ifndef TALLY_DRIVER_WRAPPER_FLANG_H
#define TALLY_DRIVER_WRAPPER_FLANG_H

#include "driver/wrapper/arguments.h"
#include "driver/wrapper/invocation.h"

namespace tally::wrapper {

/// Asks for remarks that no pass makes, so that Flang tracks source lines without emitting debug
/// info. It must come before the user's options, which may ask for real ones.
constexpr const char *FlangTracksLines = "-Rpass-analysis=^$";

/// Says to Flang what Added says to Clang, less what has no meaning in Fortran.
Arguments wordedForFlang(const Arguments &Added, const Invocation &Command);

} // namespace tally::wrapper

#endif
