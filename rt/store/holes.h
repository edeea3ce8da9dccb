// A forked child's file has holes where its parent's records were, from the second page on. The
// child claims only what its open calls go on counting in.

#ifndef TALLY_RT_STORE_HOLES_H
#define TALLY_RT_STORE_HOLES_H

#include <cstdint>

namespace tally::rt {

// Places are offsets from TheHeader.
void startHoles(uint64_t End, uint64_t PageSize);
void fillHole(uint64_t Offset, uint64_t Size);
/// Whether a probe has counted in a hole, where no reader looks.
bool holesHaveCounts();

struct Stretch {
  uint64_t Offset;
  uint64_t Size;
};
/// The next whole pages from Offset up to End that may hold records. Its size is 0 if there are
/// none.
Stretch usedStretchFrom(uint64_t Offset, uint64_t End);

} // namespace tally::rt

#endif
