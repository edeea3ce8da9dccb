// Stands in for the few entries of LLVM's libomp where its tools interface is not enough.

#ifndef TALLY_RT_OPENMP_STAND_INS_H
#define TALLY_RT_OPENMP_STAND_INS_H

#include <cstdint>

namespace tally::rt {

/// For the start of the process, when no other thread can be loading a library. Calls libc.
void placeOpenMpStandIns();
/// Whether they are in place in the library that has this address.
bool hasOpenMpStandIns(uintptr_t Address);
/// OpenMP has said that it will tell its tool no more.
void noteToolsEnd();

} // namespace tally::rt

#endif
