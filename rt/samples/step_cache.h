// Spares a thread from unwinding a stack that it has been on before. The return addresses that have
// been read so far tell where the next one lies, and the last of them gives the result.

#ifndef TALLY_RT_SAMPLES_STEP_CACHE_H
#define TALLY_RT_SAMPLES_STEP_CACHE_H

#include "rt/format/hash.h"
#include "rt/os/system.h"

namespace tally::rt {

/// Maps the hash of some return addresses to the place of the next plus 1, or else to a result,
/// which is even.
template <size_t Size> class StepCache {
public:
  /// 0 if it is not known.
  uintptr_t find(uint64_t Hash) const {
    const Entry &Found = Entries[Hash % Size];
    uintptr_t Next = load(Found.Next);
    return (load(Found.Check) ^ Next) == Hash ? Next : 0;
  }
  void add(uint64_t Hash, uintptr_t Next) {
    Entry &Place = Entries[Hash % Size];
    store(Place.Next, Next);
    store(Place.Check, Hash ^ Next);
  }

private:
  struct Entry {
    uint64_t Check; // also fails for an entry that two threads have written at once
    uintptr_t Next;
  };
  Entry Entries[Size];
};

inline uint64_t hashWithWordAt(uint64_t Hash, uintptr_t Place) {
  return hashPair(Hash, *reinterpret_cast<const uintptr_t *>(Place));
}

} // namespace tally::rt

#endif
