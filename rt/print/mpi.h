// The table of a job's communication, which rank 0 prints under TALLY_PRINT=mpi.

#ifndef TALLY_RT_PRINT_MPI_H
#define TALLY_RT_PRINT_MPI_H

#include "rt/mpi/services.h"

namespace tally::rt {

/// See MpiServices.
MpiOperationTotals sumOtherMpiCalls(const char *const *Names, size_t Count);
void printMpiTotals(const MpiJobTotals &Totals, const char *const *Names);

} // namespace tally::rt

#endif
