// See overflow.h.

#include "rt/store/overflow.h"

#include "rt/os/system.h"
#include "rt/store/mapping.h"

#include <sys/mman.h>

namespace tally::rt {
namespace {

constexpr uint64_t CacheLine = 64;
/// Leaves a forked child's profile room to grow, and keeps a site's cache within a probe's reach.
constexpr uint64_t Gap = uint64_t{1} << 30;

uint64_t Used;
uint32_t MappingLock;
bool IsRefused;

long mapZeroes(uintptr_t Address, int MoreFlags) {
  return sys(SYS_mmap, Address, OverflowBytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MoreFlags, -1, 0);
}

void mapOverflow() {
  Locked Guard(MappingLock);
  if (load(OverflowStart) != 0 || load(IsRefused))
    return;
  uintptr_t Wanted = reinterpret_cast<uintptr_t>(TheHeader) + mappedSize() + Gap;
  long Got = mapZeroes(Wanted, 0);
  if (static_cast<uintptr_t>(Got) == Wanted)
    return store(OverflowStart, Wanted);
  if (Got >= 0)
    sys(SYS_munmap, Got, OverflowBytes);
  store(IsRefused, true);
}

} // namespace

void *reserveOverflow(uint64_t Size) {
  if (!mappingIsExhausted() || load(IsRefused))
    return nullptr;
  raiseFlag(layout::CallsWereLost);
  if (load(OverflowStart) == 0)
    mapOverflow();
  Size = roundUp(Size, CacheLine);
  uint64_t Offset = fetchAdd(Used, Size);
  uintptr_t Start = load(OverflowStart);
  return Start != 0 && Offset + Size <= OverflowBytes ? reinterpret_cast<void *>(Start + Offset)
                                                      : nullptr;
}

bool overflowIsHalfUsed() { return load(Used) > OverflowBytes / 2; }

bool overflowIsUsedUp() { return load(IsRefused) || load(Used) >= OverflowBytes; }

void wipeOverflow() {
  MappingLock = 0;
  if (OverflowStart != 0)
    mapZeroes(OverflowStart, MAP_FIXED);
}

} // namespace tally::rt
