// What the MPI library says of itself, for the profile's record of its setting.

#ifndef TALLY_RT_MPI_FACTS_H
#define TALLY_RT_MPI_FACTS_H

namespace tally::mpi {

/// Its version, the thread level and the eager limits. Comes after MPI_Init.
void noteLibraryFacts(int ThreadLevel);
/// Its counts of messages that came before their receives. Comes before MPI_Finalize.
void noteLibraryStatistics();

} // namespace tally::mpi

#endif
