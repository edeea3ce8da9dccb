// TALLY_LOCKS: counts the acquisitions of pthread's locks, and times the waits for them.
//
// A wrapper first tries the lock. If that succeeds it counts, and reads no clock. Only otherwise is
// the lock contended, and the real function is called between two clock reads.

#ifndef TALLY_RT_LOCKS_LOCKS_H
#define TALLY_RT_LOCKS_LOCKS_H

namespace tally::rt {

/// Warns if locks cannot be recorded. Calls libc.
void startLockRecording();
/// For a forked child, while its parent's records are still in place.
void forgetLocksInChild();
/// For a forked child, once it has its own records.
void resumeLockRecordingInChild();

} // namespace tally::rt

#endif
