// Brings Tally's MPI library into the calls that the loader alone would bind past it.
//
// Fortran's bindings turn each call into one of MPI's C functions, but mostly into its PMPI name.
// And a program that was not linked by Tally finds MPI's own functions first.

#ifndef TALLY_RT_RANKS_WRAPPERS_H
#define TALLY_RT_RANKS_WRAPPERS_H

#include "rt/mpi/services.h"

namespace tally::rt {

/// If the program has an MPI library and lacks Tally's for it, loads that. Calls libc.
void loadMpiWrappers();
/// Calls libc. Another tool that comes before MPI keeps the functions that it defines.
void takeMpiCalls(const MpiWrapper *Wrappers, size_t Count);

} // namespace tally::rt

#endif
