// A site's MPI and libraries are mostly built with gfortran. This is what of theirs reaches Flang
// through mpif90.

#ifndef TALLY_DRIVER_WRAPPER_GFORTRAN_H
#define TALLY_DRIVER_WRAPPER_GFORTRAN_H

#include "driver/wrapper/invocation.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace tally::wrapper {

/// Whether it is one of the options that MPICH keeps from its own build, none of which changes what
/// a program computes.
bool isOnlyForGfortran(llvm::StringRef Option);

/// Explains the first module that a source seems to use and that gfortran wrote, if there is one.
std::optional<Diagnostic> findModuleOfGfortran(const Invocation &Command);

} // namespace tally::wrapper

#endif
