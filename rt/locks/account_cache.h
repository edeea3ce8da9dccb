// Finds a thread's account for a lock and an origin in about one load, however many it has.
//
// It is a hash table that may forget: an account lies in one of a few places from its home on, or
// else must be looked up in the trie. A signal handler may use it in the middle of any step.

#ifndef TALLY_RT_LOCKS_ACCOUNT_CACHE_H
#define TALLY_RT_LOCKS_ACCOUNT_CACHE_H

#include "rt/format/locks.h"
#include "rt/origins/origins.h"

namespace tally::rt {

/// An account's places are its home and the rest of an aligned group of this many.
constexpr uint64_t PlacesPerAccount = 8;

/// Locks that were first used one after another, as those of an array are, get neighbouring homes.
/// This comes before the load of Cache: a table only grows, and is in place before its mask is.
inline uint64_t homeInCache(const layout::ThreadLocks &Mine, const layout::AccountKey &Key) {
  uint64_t Origin = Key.ReturnAddress + (reinterpret_cast<uintptr_t>(Key.Via) << 10);
  uint64_t Home =
      (Origin * 0x9e3779b97f4a7c15 >> 32) + (reinterpret_cast<uintptr_t>(Key.Subject) / 64);
  return Home & load(Mine.CacheMask);
}

/// Null if it is not there.
[[gnu::always_inline]] inline layout::LockAccount *findInCache(const layout::ThreadLocks &Mine,
                                                               const layout::AccountKey &Key) {
  uint64_t Home = homeInCache(Mine, Key);
  layout::LockAccount **Cache = load(Mine.Cache);
  for (uint64_t Step = 0; Step < PlacesPerAccount; ++Step)
    if (layout::LockAccount *Found = Cache[Home ^ Step];
        __builtin_expect(!Found || Found->Key == Key, true))
      return Found;
  return nullptr;
}

/// A record that an earlier thread has used keeps its table.
void startCache(layout::ThreadLocks &Mine);
void addToCache(layout::ThreadLocks &Mine, layout::Thread &Me, layout::LockAccount &Account);

} // namespace tally::rt

#endif
