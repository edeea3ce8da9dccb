// Charges the time that threads wait for a lock to those that hold it meanwhile.
//
// Taking a lock reads no clock. Instead the waiters of each lock keep a sum of their waiting, and
// whoever releases the lock takes over what has gathered since the release before. What gathers
// while a waiter wakes up goes to the thread that released last, so the charges add up to the
// waits.

#ifndef TALLY_RT_LOCKS_BLAME_H
#define TALLY_RT_LOCKS_BLAME_H

#include "rt/format/atomics.h"
#include "rt/format/locks.h"

namespace tally::rt {

/// The waiters of one lock.
struct WaitQueue {
  uintptr_t Address;
  uint64_t Waiters;
  uint64_t SummedUntil;
  uint64_t Uncharged;
  layout::LockAccount *LastHolder;
};

/// Locks with one hash share a bucket. If more are contended than it has room for, some waiting is
/// charged to nobody.
struct alignas(128) WaitBucket {
  uint32_t IsLocked;
  WaitQueue Queues[3];
};

constexpr unsigned WaitBucketBits = 10;
/// Whether some queue of the bucket has waiters or uncharged time. Every release asks, so these lie
/// close together.
[[gnu::visibility("hidden")]] extern bool BucketIsInUse[1 << WaitBucketBits];

inline size_t bucketOfLock(uintptr_t Address) {
  return Address * 0x9e3779b97f4a7c15 >> (64 - WaitBucketBits);
}
inline bool mayHaveWaiters(uintptr_t Address) { return load(BucketIsInUse[bucketOfLock(Address)]); }

/// Null if the wait will be charged to nobody.
WaitQueue *joinWaiters(uintptr_t Address, uint64_t Now);
void leaveWaiters(WaitQueue &Queue, uint64_t Now, bool HasLock);
/// Comes just before the release.
void chargeHolder(const layout::LockInUse &Held);
void forgetWaitersInChild();

} // namespace tally::rt

#endif
