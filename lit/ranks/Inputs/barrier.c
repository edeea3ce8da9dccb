// Stands in for an MPI library, and waits for as long as it is told.

#include <unistd.h>

// NOLINTNEXTLINE(readability-identifier-naming): MPI's name.
int MPI_Barrier(int Ms) { return usleep(Ms * 1000); }
