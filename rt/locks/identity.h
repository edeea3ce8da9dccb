// Which Lock record a program's lock belongs to.
//
// A std::mutex is made and destroyed without a call, so its address alone cannot tell a new lock
// from an earlier one in the same place. Its own bytes can: they start as zeroes, and glibc leaves
// a word of them unused. That word holds a tag, which leads to the record. Any number of locks so
// take no memory of Tally's. Spin locks, robust mutexes and locks that processes share have no word
// to spare, and have their tags in a table of fixed size.

#ifndef TALLY_RT_LOCKS_IDENTITY_H
#define TALLY_RT_LOCKS_IDENTITY_H

#include "rt/format/atomics.h"
#include "rt/format/locks.h"
#include "rt/store/mapping.h"

#include <pthread.h>

namespace tally::rt {

/// The upper half of every tag that this process wrote into a lock. The lower is the record's
/// place.
[[gnu::visibility("hidden")]] extern uint32_t TagSalt;

/// For each new profile. Tags from before then mean nothing.
void startLockIdentities();

/// Null if the lock has no word to spare.
inline uint64_t *spareWordIn(void *Address, layout::LockKind Kind) {
  if (Kind == layout::LockKind::Mutex) {
    constexpr int RobustSharedOrWithPriority = 0xf0;
    auto &Fields = static_cast<pthread_mutex_t *>(Address)->__data;
    bool IsPlain = (Fields.__kind & RobustSharedOrWithPriority) == 0;
    return IsPlain ? reinterpret_cast<uint64_t *>(&Fields.__list.__next) : nullptr;
  }
  if (Kind == layout::LockKind::Spin)
    return nullptr;
  auto &Fields = static_cast<pthread_rwlock_t *>(Address)->__data;
  return Fields.__shared == 0 ? &Fields.__pad2 : nullptr;
}

inline layout::Lock *lockInTag(uint64_t Tag, uint32_t Check) {
  auto *Place = reinterpret_cast<uint64_t *>(TheHeader) + static_cast<uint32_t>(Tag);
  return Tag >> 32 == Check ? reinterpret_cast<layout::Lock *>(Place) : nullptr;
}

layout::Lock *findLockInTable(const void *Address);

/// Null if the lock is new. The program may have written over the tag, so the result is only to be
/// compared with records that are known.
inline layout::Lock *guessLock(void *Address, layout::LockKind Kind) {
  uint64_t *Word = spareWordIn(Address, Kind);
  return Word ? lockInTag(load(*Word), TagSalt) : findLockInTable(Address);
}

struct Identity {
  layout::Lock *Record; // null if the profile cannot grow
  bool IsNew;
};
/// Use has the position and the return address of the call, which name a lock that is new.
Identity identifyLock(layout::Thread &Me, void *Address, layout::LockKind Kind,
                      layout::AccountKey Use);
/// For a lock without a spare word, which is being made anew.
void forgetLock(const void *Address);

} // namespace tally::rt

#endif
