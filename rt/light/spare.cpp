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
constexpr size_t SharedBytes = roundUp(lightSpareBytes(MaxSharedSpareSlots), 64);

alignas(64) char FirstShared[SharedBytes];
char *Shared[Copies];
char *Chunks[Copies][LightChunkCount];

size_t ownCopy() {
  return hashPair(reinterpret_cast<uintptr_t>(__builtin_thread_pointer()), 0) % Copies;
}

uintptr_t placeIn(const char *Room) {
  return reinterpret_cast<uintptr_t>(Room) + lightSpareBelow(MaxSharedSpareSlots);
}

} // namespace

uintptr_t sharedSparePlace() {
  char *Own = mapOnce(Shared[ownCopy()], SharedBytes);
  return placeIn(Own ? Own : FirstShared);
}

uintptr_t sparePlaceOf(const Descriptor &Described) {
  if (Described.Spare == 0)
    return placeIn(FirstShared);
  return addressIn(Described, Described.Spare) + lightSpareBelow(Described.SiteCount);
}

uintptr_t spareChunk(uint32_t Chunk) {
  return reinterpret_cast<uintptr_t>(mapOnce(Chunks[ownCopy()][Chunk], lightChunkBytes(Chunk)));
}

void forgetSpareChunks() {
  for (auto &Copy : Chunks)
    for (char *&Chunk : Copy)
      if (Chunk)
        store(Chunk, nullptr);
}

} // namespace tally::rt
