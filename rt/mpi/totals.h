// Adds up the job's figures at MPI_Finalize, for TALLY_PRINT=mpi.

#ifndef TALLY_RT_MPI_TOTALS_H
#define TALLY_RT_MPI_TOTALS_H

namespace tally::mpi {

/// Has MPI_Finalize gather the totals for rank 0 to print. IsInInit says that the program has had
/// no chance yet to register callbacks of its own.
void planJobTotals(bool IsInInit);

} // namespace tally::mpi

#endif
