// See account_cache.h.

#include "rt/locks/account_cache.h"

#include <iterator>

namespace tally::rt {
namespace {

using namespace layout;

/// The new table starts empty. The old one cannot be freed, but all of those together are smaller.
void growIfCrowded(ThreadLocks &Mine, Thread &Me) {
  constexpr uint64_t PlacesPerEntry = 4;
  uint64_t Size = uint64_t{Mine.CacheMask} + 1;
  if (Mine.CachedCount <= Size / PlacesPerEntry)
    return;
  SignalsBlocked Blocked;
  uint64_t Bytes = 2 * Size * sizeof(void *);
  void *Larger = Blocked.isInEffect() && Size - 1 == load(Mine.CacheMask)
                     ? allocateBytes(Me, Part::Extras, Bytes)
                     : nullptr;
  Mine.CachedCount = 0;
  if (!Larger)
    return;
  fetchAdd(BytesOutsideLimit, Bytes);
  store(Mine.Cache, static_cast<LockAccount **>(Larger));
  store(Mine.CacheMask, (2 * Mine.CacheMask) + 1);
}

} // namespace

void startCache(ThreadLocks &Mine) {
  if (Mine.Cache)
    return;
  Mine.CacheMask = static_cast<uint32_t>(std::size(Mine.FirstCache)) - 1;
  Mine.Cache = Mine.FirstCache;
}

void addToCache(ThreadLocks &Mine, Thread &Me, LockAccount &Account) {
  growIfCrowded(Mine, Me);
  uint64_t Home = homeInCache(Mine, Account.Key);
  LockAccount **Cache = load(Mine.Cache);
  for (uint64_t Step = 0; Step < PlacesPerAccount; ++Step) {
    LockAccount *&Place = Cache[Home ^ Step];
    if (!Place || Place == &Account) {
      Mine.CachedCount += Place ? 0 : 1;
      Place = &Account;
      return;
    }
  }
  Cache[Home] = &Account;
}

} // namespace tally::rt
