// Room for light probes to count into when nothing can be recorded. Nobody reads it.
//
// A probe follows what it finds in a LightSite. So no counter may ever lie where a site does.

#ifndef TALLY_RT_LIGHT_SPARE_H
#define TALLY_RT_LIGHT_SPARE_H

#include "rt/format/probes.h"

#include <cstdint>

namespace tally::rt {

uintptr_t sparePlaceOf(const layout::Descriptor &Described);
/// For a function that will never be counted. It may map memory, so that threads need not share.
uintptr_t lastingSparePlaceOf(const layout::Descriptor &Described);
/// The thread's word for what stands in for an area of that size. 0 if there is no memory.
uint64_t spareArea(uint32_t Size);
/// For a forked child, whose functions get other places.
void forgetSpareAreas();

} // namespace tally::rt

#endif
