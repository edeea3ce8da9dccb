// The records of TALLY_LOCKS.
//
//   Header::Sections ─► LockRecording
//   Thread::Sections ─► ThreadLocks ─► LockAccount...      one for each Lock and origin
//   LockAccount ─► Lock                                    which all threads share

#ifndef TALLY_RT_FORMAT_LOCKS_H
#define TALLY_RT_FORMAT_LOCKS_H

#include "rt/format/origins.h"

namespace tally::layout {

enum class LockKind : uint32_t { Mutex, ReadWrite, Spin };
constexpr const char *LockKindNames[] = {"mutex", "rwlock", "spin"};

struct LockAccount;

/// The hash of the Lock that stands for all new ones after memory has run short.
constexpr uint64_t OtherLocks = 0;

/// One lock among a binary's variables, or else all locks that were first used at one place.
struct Lock {
  Lock *Siblings[2]; // the links of the runtime's lookup tree
  uint64_t Hash;     // its key there
  ObjectAddress Variable;
  const LockAccount *FirstUse;
  LockKind Kind;
  uint32_t Padding;
};

/// What one thread did with one Lock from one origin.
struct LockAccount {
  LockAccount *Previous;
  LockAccount *Siblings[2]; // the links of the runtime's lookup tree
  AccountKey Key;
  uint64_t Acquired;
  /// The position at the latest release. A function that had returned by then only took the lock
  /// for its caller.
  const Slot *ReleasedVia;
  Origin From;
  uint64_t FirstUses; // how many locks it was the first to use
  uint64_t Contended; // the acquisitions that had to wait
  uint64_t TimedOut;
  uint64_t WaitTicks;
  uint64_t LongestWait;
  uint64_t BlockingTicks; // how long other threads waited while the lock was held from here

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Acquired, FirstUses, Contended, TimedOut, WaitTicks, BlockingTicks);
    Sort.levels(LongestWait);
    Sort.others(Previous, Siblings, Key, ReleasedVia, From);
  }
};

/// One lock that a thread holds or waits for.
struct LockInUse {
  uintptr_t Address; // 0 if there is none
  LockAccount *Account;
};

/// A thread that holds more forgets those that it took first.
constexpr uint32_t MostHeldLocks = 32;

/// Among a thread's sections. A lock enters Held after it is taken and leaves before it is
/// released, so a process that is killed at any instant shows no holder that was none.
struct ThreadLocks {
  static constexpr SectionKind Is = SectionKind::ThreadLocks;
  Section Head;
  LockAccount *Newest;
  LockAccount *ByKey; // runtime
  LockInUse Awaited;
  uint64_t WaitingSince; // in ticks that leave out pauses
  uint32_t HasDeadline;  // the wait ends by itself
  uint32_t HeldCount;
  LockInUse Held[MostHeldLocks];
  // Runtime: a cache of ByKey, in FirstCache until that is too small. See rt/locks/account_cache.h.
  LockAccount **Cache;
  uint32_t CacheMask;
  uint32_t CachedCount;
  LockAccount *FirstCache[64];
};

/// Among the header's sections, if locks were recorded.
struct LockRecording {
  static constexpr SectionKind Is = SectionKind::LockRecording;
  Section Head;
};

static_assert(sizeof(Lock) == 56 && sizeof(LockAccount) == 152 && sizeof(ThreadLocks) == 1104);

} // namespace tally::layout

#endif
