// Private memory that is mapped at its first use, by whichever thread or signal handler comes
// first.

#ifndef TALLY_RT_OS_MAP_ONCE_H
#define TALLY_RT_OS_MAP_ONCE_H

#include "rt/os/system.h"

namespace tally::rt {

/// The zeroed memory that Place points to. Null if there is none to be had.
template <typename Record> Record *mapOnce(Record *&Place, size_t Size = sizeof(Record)) {
  if (Record *Known = load(Place))
    return Known;
  auto *New = static_cast<Record *>(mapMemory(Size));
  if (New && !replace(Place, nullptr, New))
    sys(SYS_munmap, New, Size);
  return load(Place);
}

} // namespace tally::rt

#endif
