// Memory for records. Each thread takes it from a chunk of its own, so threads share no cache
// lines. A signal handler may allocate in the middle of an allocation.

#ifndef TALLY_RT_STORE_ARENA_H
#define TALLY_RT_STORE_ARENA_H

#include "rt/format/atomics.h"
#include "rt/format/layout.h"

namespace tally::rt {

/// Zeroed memory, counted under Use, or null.
void *allocateBytes(layout::Thread &Me, layout::Part Use, uint64_t Size);

/// For what probes need. Once the profile cannot grow, this is memory outside it; see overflow.h.
void *allocateForProbes(layout::Thread &Me, layout::Part Use, uint64_t Size);
/// The same, at a higher address than Floor, which is in a record.
void *allocateBytesAbove(layout::Thread &Me, layout::Part Use, uint64_t Size, const void *Floor);

template <typename Record>
Record *allocate(layout::Thread &Me, layout::Part Use, uint64_t Trailing = 0) {
  return static_cast<Record *>(allocateBytes(Me, Use, sizeof(Record) + Trailing));
}

/// What rings of events and extras take, which does not count towards the limit for call paths.
[[gnu::visibility("hidden")]] inline uint64_t BytesOutsideLimit;

/// For the records of locks, I/O and latencies, each of which has limits of its own.
template <typename Record> Record *allocateExtra(layout::Thread &Me) {
  auto *New = allocate<Record>(Me, layout::Part::Extras);
  fetchAdd(BytesOutsideLimit, New ? sizeof(Record) : 0);
  return New;
}

inline uint64_t &bytesOf(layout::Thread &Me, layout::Part Use) {
  return Me.Bytes[static_cast<size_t>(Use)];
}

} // namespace tally::rt

#endif
