// Private memory in which the call tree goes on growing once the profile cannot.
//
// Nobody reads what is counted there. But a probe whose slot leads nowhere calls a hook every time,
// so without it the program would slow down several times over.

#ifndef TALLY_RT_STORE_OVERFLOW_H
#define TALLY_RT_STORE_OVERFLOW_H

#include "rt/format/atomics.h"

#include <cstdint>

namespace tally::rt {

/// Enough for the functions of a large program on many threads. Untouched pages cost nothing.
constexpr uint64_t OverflowBytes = uint64_t{64} << 20;

/// 0 until the memory is first needed.
[[gnu::visibility("hidden")]] inline uintptr_t OverflowStart;

inline bool isInOverflow(const void *Address) {
  uintptr_t Start = load(OverflowStart);
  return Start != 0 && reinterpret_cast<uintptr_t>(Address) - Start < OverflowBytes;
}

/// Zeroed bytes that start a cache line, not far above all records of the profile. Null while the
/// profile can still grow, or if there is no memory.
void *reserveOverflow(uint64_t Size);
bool overflowIsHalfUsed();
bool overflowIsUsedUp();
/// For a forked child. Its frames may point there, and find zeroes, as in its parent's profile.
void wipeOverflow();

} // namespace tally::rt

#endif
