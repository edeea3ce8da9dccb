// Makes regions of Kokkos's kernels and of its own regions, through its tools interface.

#ifndef TALLY_RT_KOKKOS_KERNELS_H
#define TALLY_RT_KOKKOS_KERNELS_H

namespace tally::rt {

/// Does nothing in a program without Kokkos. A tool that Kokkos loads later replaces Tally.
void listenToKokkos();

} // namespace tally::rt

#endif
