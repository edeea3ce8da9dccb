// See arena.h.

#include "rt/store/arena.h"

#include "rt/os/system.h"
#include "rt/store/mapping.h"
#include "rt/store/overflow.h"

#include <algorithm>

namespace tally {

struct layout::Chunk {
  uint64_t Used; // with this header; may run past Size
  uint64_t Size;
};

namespace rt {
namespace {

// Chunks start small because most threads call few functions.
constexpr uint64_t FirstChunk = 1024;
constexpr uint64_t LargestChunk = 16384;

void *take(layout::Thread &Me, uint64_t Size) {
  layout::Chunk *Old = load(Me.Room);
  if (Old && Size <= Old->Size - std::min(load(Old->Used), Old->Size)) {
    uint64_t Offset = fetchAdd(Old->Used, Size);
    if (Offset + Size <= Old->Size)
      return reinterpret_cast<char *>(Old) + Offset;
  }
  uint64_t ChunkSize = Old ? std::min(2 * Old->Size, LargestChunk) : FirstChunk;
  if (Size > ChunkSize / 2 || Size > LargestChunk / 8)
    return reserve(Size);
  auto *New = static_cast<layout::Chunk *>(reserve(ChunkSize));
  if (!New)
    return nullptr;
  New->Size = ChunkSize;
  New->Used = sizeof(layout::Chunk) + Size;
  store(Me.Room, New);
  return New + 1;
}

} // namespace

void *allocateBytes(layout::Thread &Me, layout::Part Use, uint64_t Size) {
  Size = roundUp(Size, alignof(uint64_t));
  void *Memory = take(Me, Size);
  if (Memory)
    addLocally(bytesOf(Me, Use), Size);
  return Memory;
}

void *allocateForProbes(layout::Thread &Me, layout::Part Use, uint64_t Size) {
  // What is left of a chunk stays unused, as a record in the file must not lead out of it.
  void *Memory = mappingIsExhausted() ? nullptr : allocateBytes(Me, Use, Size);
  return Memory ? Memory : reserveOverflow(Size);
}

void *allocateBytesAbove(layout::Thread &Me, layout::Part Use, uint64_t Size, const void *Floor) {
  // A large record, or another thread's, may lie above the chunk. Fresh room lies above all.
  const layout::Chunk *Room = load(Me.Room);
  if (Room && reinterpret_cast<uintptr_t>(Room) + Room->Size > reinterpret_cast<uintptr_t>(Floor))
    return allocateForProbes(Me, Use, Size);
  void *Memory = reserve(Size);
  if (Memory)
    addLocally(bytesOf(Me, Use), Size);
  return Memory ? Memory : reserveOverflow(Size);
}

} // namespace rt
} // namespace tally
