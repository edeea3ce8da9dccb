// The driver's side of rt/format/scratch.h.

#include "rt/format/scratch.h"

#include <cstdlib>

namespace tally {

char *mapScratch(uint64_t Size) { return static_cast<char *>(std::calloc(Size, 1)); }

void unmapScratch(char *Bytes, uint64_t /*Size*/) { std::free(Bytes); }

} // namespace tally
