// State that threads and signal handlers share without ever waiting for each other.

#ifndef TALLY_RT_SAMPLES_UNWIND_SHARED_STATE_H
#define TALLY_RT_SAMPLES_UNWIND_SHARED_STATE_H

#include "rt/os/map_once.h"

namespace tally::rt {

/// A place in a cache, under a sequence lock. Whoever meets a writer gives up at once. A writer
/// that a fork leaves behind therefore costs the child only this place.
template <typename Record> class CachePlace {
public:
  /// False if the place is empty or being written.
  bool read(Record &Into) const {
    uint32_t Before = load(Version);
    if (Before == 0 || Before % 2 != 0)
      return false;
    copyWords(reinterpret_cast<uint32_t *>(&Into), Words);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return load(Version) == Before;
  }

  void write(const Record &From) {
    uint32_t Before = load(Version);
    if (Before % 2 != 0 || !replace(Version, Before, Before + 1))
      return;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    copyWords(Words, reinterpret_cast<const uint32_t *>(&From));
    store(Version, Before + 2);
  }

  bool isEmpty() const { return load(Version) == 0; }
  /// The record as it stands, maybe half written. It serves to choose a place to read.
  const Record &glance() const { return *reinterpret_cast<const Record *>(Words); }

private:
  static_assert(sizeof(Record) % sizeof(uint32_t) == 0);
  static constexpr size_t WordCount = sizeof(Record) / sizeof(uint32_t);

  static void copyWords(uint32_t *To, const uint32_t *From) {
#pragma GCC unroll 32
    for (size_t I = 0; I < WordCount; ++I)
      __atomic_store_n(&To[I], __atomic_load_n(&From[I], __ATOMIC_RELAXED), __ATOMIC_RELAXED);
  }

  uint32_t Version; // odd during a write
  alignas(Record) uint32_t Words[WordCount];
};

} // namespace tally::rt

#endif
