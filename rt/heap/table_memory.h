// Memory for the tables of live blocks. It is not in the file, and a forked child does not get it.

#ifndef TALLY_RT_HEAP_TABLE_MEMORY_H
#define TALLY_RT_HEAP_TABLE_MEMORY_H

#include "rt/heap/accounts.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"

#include <sys/mman.h>

namespace tally::rt {

/// Zeroed memory that counts in HeapTotals::TableBytes, or null.
inline void *mapTable(uint64_t Size) {
  // Beyond the profile it is far from the program's mappings, which so keep their addresses.
  static uint64_t Distance = uint64_t{32} << 30;
  long Room = sys(SYS_mmap, reinterpret_cast<uintptr_t>(TheHeader) + fetchAdd(Distance, Size), Size,
                  PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Room < 0)
    return nullptr;
  // By the second and third, the walk over the resident pages knows memory as Tally's own. The
  // last costs less than a fault for each page.
  constexpr int Populate = 23; // MADV_POPULATE_WRITE, which Linux before 5.14 refuses
  for (int Advice : {MADV_DONTFORK, MADV_RANDOM, MADV_DONTDUMP, Populate})
    sys(SYS_madvise, Room, Size, Advice);
  fetchAdd(TheHeap->TableBytes, Size);
  return reinterpret_cast<void *>(Room);
}

inline void unmapTable(void *Room, uint64_t Size) {
  sys(SYS_munmap, Room, Size);
  fetchAdd(TheHeap->TableBytes, 0 - Size);
}

} // namespace tally::rt

#endif
