// The numbers, names and kinds of the operations in mpi_operations.def.

#ifndef TALLY_RT_MPI_OPERATIONS_H
#define TALLY_RT_MPI_OPERATIONS_H

#include "rt/format/mpi.h"

#include <mpi.h>

namespace tally::mpi {

enum class Operation : uint16_t {
#define TALLY_CALL(Name, ...) Name,
#define TALLY_COLLECTIVE(Name, ...) Name,
#include "rt/format/mpi_operations.def"
};

inline constexpr const char *OperationNames[] = {
#define TALLY_CALL(Name, ...) "MPI_" #Name,
#define TALLY_COLLECTIVE(Name, ...) "MPI_" #Name,
#include "rt/format/mpi_operations.def"
};

inline constexpr layout::MpiKind OperationKinds[] = {
#define TALLY_CALL(Name, Kind, ...) layout::MpiKind::Kind,
#define TALLY_COLLECTIVE(...) layout::MpiKind::Collective,
#include "rt/format/mpi_operations.def"
};

/// How a call starts its work.
enum class Form : uint8_t { Blocking, Posted, Persistent };

} // namespace tally::mpi

#endif
