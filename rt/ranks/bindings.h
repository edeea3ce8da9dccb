// Finds the program's own call behind one that MPI's Fortran bindings make of its C functions.

#ifndef TALLY_RT_RANKS_BINDINGS_H
#define TALLY_RT_RANKS_BINDINGS_H

#include <string_view>

namespace tally::rt {

/// A library of bindings defines one of these.
constexpr std::string_view MarksOfFortran[] = {"pmpi_init_", "mpi_init_f08_"};

/// Calls libc.
void findBindings();
/// Return is where one of the calling thread's open calls will return to. If that is in the
/// bindings, the result is where they will return to, and else it is Return.
const void *returnPastBindings(const void *Return);

} // namespace tally::rt

#endif
