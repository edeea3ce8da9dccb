// See blame.h.

#include "rt/locks/blame.h"

#include "rt/origins/origins.h"

#include <utility>

namespace tally::rt {

bool BucketIsInUse[1 << WaitBucketBits];

namespace {

WaitBucket WaitBuckets[1 << WaitBucketBits];
bool HasHadWaiters;
/// Keeps out a signal handler that takes a lock, as it would meet its own thread in the bucket.
TALLY_THREAD_LOCAL bool IsInBucket;

/// It gives up after a few milliseconds, since a missing charge is better than a stalled program.
bool enter(WaitBucket &Bucket) {
  constexpr int Spins = 2000;
  constexpr int Pauses = 50;
  for (int Try = 0; Try < Spins + Pauses; ++Try) {
    if (load(Bucket.IsLocked) == 0 && replace(Bucket.IsLocked, 0, 1))
      return true;
    if (Try >= Spins)
      pauseBriefly();
  }
  return false;
}

template <typename Action> bool withBucket(uintptr_t Address, Action Work) {
  if (std::exchange(IsInBucket, true))
    return false;
  WaitBucket &Bucket = WaitBuckets[bucketOfLock(Address)];
  bool HasEntered = enter(Bucket);
  if (HasEntered) {
    Work(Bucket);
    bool IsInUse = false;
    for (const WaitQueue &Queue : Bucket.Queues)
      IsInUse |= load(Queue.Waiters) != 0 || Queue.Uncharged != 0;
    if (IsInUse != mayHaveWaiters(Address))
      store(BucketIsInUse[bucketOfLock(Address)], IsInUse);
    store(Bucket.IsLocked, 0);
  }
  store(IsInBucket, false);
  return HasEntered;
}

WaitQueue *findQueue(WaitBucket &Bucket, uintptr_t Address) {
  for (WaitQueue &Queue : Bucket.Queues)
    if (Queue.Address == Address)
      return &Queue;
  return nullptr;
}

WaitQueue *claimQueue(WaitBucket &Bucket, uintptr_t Address) {
  for (WaitQueue &Queue : Bucket.Queues) {
    if (load(Queue.Waiters) == 0) {
      Queue = {Address, 0, 0, 0, nullptr};
      return &Queue;
    }
  }
  return nullptr;
}

void sumUntil(WaitQueue &Queue, uint64_t Now) {
  if (Now > Queue.SummedUntil)
    Queue.Uncharged += load(Queue.Waiters) * (Now - std::exchange(Queue.SummedUntil, Now));
}

void chargeLastHolder(WaitQueue &Queue) {
  if (uint64_t Ticks = std::exchange(Queue.Uncharged, 0); Queue.LastHolder)
    fetchAdd(Queue.LastHolder->BlockingTicks, Ticks);
}

} // namespace

WaitQueue *joinWaiters(uintptr_t Address, uint64_t Now) {
  if (!load(HasHadWaiters))
    store(HasHadWaiters, true);
  WaitQueue *Queue = nullptr;
  withBucket(Address, [&](WaitBucket &Bucket) {
    Queue = findQueue(Bucket, Address);
    Queue = Queue ? Queue : claimQueue(Bucket, Address);
    if (!Queue)
      return;
    sumUntil(*Queue, Now);
    // Whoever held the lock during an earlier wait has nothing to do with this one.
    if (fetchAdd(Queue->Waiters, 1) == 0)
      Queue->LastHolder = nullptr;
  });
  return Queue;
}

void leaveWaiters(WaitQueue &Queue, uint64_t Now, bool HasLock) {
  bool HasLeft = withBucket(Queue.Address, [&](WaitBucket & /*Bucket*/) {
    sumUntil(Queue, Now);
    fetchAdd(Queue.Waiters, UINT64_MAX);
    // After a time-out the lock is still held, and its holder takes the charge when it lets go.
    if (HasLock)
      chargeLastHolder(Queue);
  });
  if (!HasLeft)
    fetchAdd(Queue.Waiters, UINT64_MAX);
}

void chargeHolder(const layout::LockInUse &Held) {
  withBucket(Held.Address, [&](WaitBucket &Bucket) {
    if (WaitQueue *Queue = findQueue(Bucket, Held.Address)) {
      sumUntil(*Queue, readUnpausedClock());
      Queue->LastHolder = Held.Account;
      chargeLastHolder(*Queue);
    }
  });
}

void forgetWaitersInChild() {
  if (!std::exchange(HasHadWaiters, false))
    return;
  for (WaitBucket &Bucket : WaitBuckets) {
    if (Bucket.IsLocked == 0 && Bucket.Queues[0].Address == 0)
      continue;
    BucketIsInUse[&Bucket - WaitBuckets] = false;
    Bucket.IsLocked = 0;
    for (WaitQueue &Queue : Bucket.Queues)
      Queue = {};
  }
}

} // namespace tally::rt
