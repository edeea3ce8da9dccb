// Adds up the job's figures at MPI_Finalize, for TALLY_PRINT=mpi.

#ifndef TALLY_RT_MPI_TOTALS_H
#define TALLY_RT_MPI_TOTALS_H

#include <cstdint>

namespace tally::mpi {

/// Rank 0 prints them. RunTicks is this rank's time since MPI_Init.
void printJobTotals(uint64_t RunTicks);

} // namespace tally::mpi

#endif
