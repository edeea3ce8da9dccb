// Sees whether a link takes an MPI library, and finds the wrappers that were built for its ABI.

#ifndef TALLY_DRIVER_WRAPPER_MPI_LIBRARY_H
#define TALLY_DRIVER_WRAPPER_MPI_LIBRARY_H

#include "driver/wrapper/invocation.h"

#include <optional>

namespace tally::wrapper {

struct MpiLink {
  size_t Place = 0;                  ///< Of the argument that names the MPI library.
  std::string Wrappers;              ///< Tally's library for it, or empty.
  std::optional<Diagnostic> Warning; ///< If there is none.
};

/// LibDir holds Tally's libraries.
MpiLink findMpi(const Invocation &Command, const std::string &LibDir);

} // namespace tally::wrapper

#endif
