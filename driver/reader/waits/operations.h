// What rt/format/mpi_operations.def says of an operation, found by the name that a profile holds.

#ifndef TALLY_DRIVER_READER_WAITS_OPERATIONS_H
#define TALLY_DRIVER_READER_WAITS_OPERATIONS_H

#include "rt/format/mpi_arrivals.h"

#include "llvm/ADT/StringRef.h"

namespace tally::reader {

/// A call that only a newer Tally knows may wait for some.
layout::MpiWaitsFor waitsOf(llvm::StringRef Operation);

} // namespace tally::reader

#endif
