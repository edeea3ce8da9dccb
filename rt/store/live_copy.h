// Makes a live copy of the profile in shared memory, saves it to the file, and gives it up again.
// rt/format/live_copy.h says why, and rt/process/disk_writes.h decides when.

#ifndef TALLY_RT_STORE_LIVE_COPY_H
#define TALLY_RT_STORE_LIVE_COPY_H

#include "rt/store/mapping.h"

namespace tally::rt {

/// False if the profile stays in its file.
bool moveToLiveCopy();
bool hasLiveCopy();
/// Whether a process that gives up its rights could still remove the copy.
bool liveCopyIsInHeldFolder();
/// Whether something has removed the copy, so that it would not outlive the process.
bool liveCopyIsUnlinked();
/// Brings the file up to date.
void saveLiveCopy();

/// Goes on in the file, and removes the copy. False if the profile is still in a copy.
bool leaveLiveCopy();
bool leaveLiveCopy(const HeldMapping &Held);
/// For the end of the process: leaves the copy, or at least saves it, and makes no other.
void endLiveCopy();
void forgetLiveCopyInChild();

} // namespace tally::rt

#endif
