// See spare.h.

#include "rt/light/spare.h"

#include "rt/calls/functions.h"
#include "rt/format/hash.h"
#include "rt/format/light.h"
#include "rt/os/map_once.h"

namespace tally::rt {
namespace {

using namespace layout;

/// Threads that all counted in the same cache lines would slow each other down many times over.
constexpr size_t Copies = 32;
char *Areas[Copies][LightSizeCount];

// For all functions that have no more than MaxSharedSpareSlots sites.
constexpr size_t SharedBytes = lightSpareBytes(MaxSharedSpareSlots);
alignas(64) char FirstShared[SharedBytes];
char *Shared[Copies];

size_t ownCopy() {
  return hashPair(reinterpret_cast<uintptr_t>(__builtin_thread_pointer()), 0) % Copies;
}

uintptr_t placeIn(const char *Room) {
  return reinterpret_cast<uintptr_t>(Room) + lightSpareBelow(MaxSharedSpareSlots);
}

} // namespace

uintptr_t sparePlaceOf(const Descriptor &Described) {
  if (Described.Spare == 0)
    return placeIn(FirstShared);
  return addressIn(Described, Described.Spare) + lightSpareBelow(Described.SiteCount);
}

uintptr_t lastingSparePlaceOf(const Descriptor &Described) {
  const char *Own = Described.Spare == 0 ? mapOnce(Shared[ownCopy()], SharedBytes) : nullptr;
  return Own ? placeIn(Own) : sparePlaceOf(Described);
}

uint64_t spareArea(uint32_t Size) {
  const char *Area = mapOnce(Areas[ownCopy()][Size], lightAreaBytes(Size));
  return Area ? lightThreadWord(Size, reinterpret_cast<uintptr_t>(Area)) : 0;
}

void forgetSpareAreas() {
  for (auto &Copy : Areas)
    for (char *&Area : Copy)
      if (Area)
        store(Area, nullptr);
}

} // namespace tally::rt
