// Room for a mark or a copy of a profile, which the runtime must get without malloc.

#ifndef TALLY_RT_FORMAT_SCRATCH_H
#define TALLY_RT_FORMAT_SCRATCH_H

#include "rt/format/snapshots.h"

#include <utility>

namespace tally {

// The runtime and the driver each define these two.
/// Zeroed memory that costs nothing until it is touched, or null.
char *mapScratch(uint64_t Size);
void unmapScratch(char *Bytes, uint64_t Size);

/// It has no bytes if there were none to be had.
class Scratch {
public:
  Scratch() = default;
  explicit Scratch(uint64_t Size) : Bytes(mapScratch(Size)), Size(Size) {}
  Scratch(Scratch &&Other) noexcept { *this = std::move(Other); }
  Scratch &operator=(Scratch &&Other) noexcept {
    std::swap(Bytes, Other.Bytes);
    std::swap(Size, Other.Size);
    return *this;
  }
  ~Scratch() {
    if (Bytes)
      unmapScratch(Bytes, Size);
  }

  char *bytes() const { return Bytes; }
  uint64_t size() const { return Size; }
  layout::Mark *mark() const { return reinterpret_cast<layout::Mark *>(Bytes); }

private:
  char *Bytes = nullptr;
  uint64_t Size = 0;
};

} // namespace tally

#endif
