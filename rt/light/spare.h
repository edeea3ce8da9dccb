// Room for light probes to count into when nothing can be recorded. Nobody reads it.
//
// A probe follows what it finds in a LightSite. So no counter may ever lie where a site does, and
// the runtime writes to no site here.

#ifndef TALLY_RT_LIGHT_SPARE_H
#define TALLY_RT_LIGHT_SPARE_H

#include "rt/format/probes.h"

#include <cstdint>

namespace tally::rt {

/// The place for all functions that have no more than MaxSharedSpareSlots sites.
uintptr_t sharedSparePlace();
uintptr_t sparePlaceOf(const layout::Descriptor &Described);
/// Stands in for a thread's own copy of a chunk. 0 if there is no memory.
uintptr_t spareChunk(uint32_t Chunk);
/// For a forked child, whose functions get other places.
void forgetSpareChunks();

} // namespace tally::rt

#endif
