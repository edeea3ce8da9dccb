// Moves the profile to a live copy in shared memory, and saves that to the file again.
// rt/format/live_copy.h says why, and rt/process/disk_writes.h decides when.

#ifndef TALLY_RT_STORE_LIVE_COPY_H
#define TALLY_RT_STORE_LIVE_COPY_H

#include "rt/format/live_copy.h"

namespace tally::rt {

/// Record has its path, and is in no list yet. The other threads must be able to take a SIGBUS,
/// whose handler asks faultCameOfMove(). IsStillSafe is asked at the last moment. False if nothing
/// changed.
bool moveToLiveCopy(layout::LiveCopy &Record, bool (*IsStillSafe)());
bool hasLiveCopy();
/// Brings the file up to date. The last time it removes the copy, after which nothing is recorded.
void saveLiveCopy(bool IsLast);
/// Saves and removes the copies that this user's killed processes have left.
void sweepLiveCopies();
void forgetLiveCopyInChild();

} // namespace tally::rt

#endif
