// Keeps a long run's profile from wearing the disk: it decides when the profile moves to a live
// copy (rt/format/live_copy.h), how often that is saved, and when it goes back.
//
// It moves only where the copy is sure to outlive a kill and to be found: not in a container or a
// job, whose /dev/shm may go with it, not where systemd would clean up after the process, and not
// on a network's disk, which other machines read.

#ifndef TALLY_RT_PROCESS_DISK_WRITES_H
#define TALLY_RT_PROCESS_DISK_WRITES_H

namespace tally::rt {

/// For each new profile.
void startDiskWrites();
/// For the watcher, after each round. It must have descriptors of its own.
void watchDiskWrites();
/// For a process that may be about to lose its right to /dev/shm, or its way there. The watcher is
/// stopped. With IsForGood it changes its user or its root.
void keepLiveCopyWithinReach(bool IsForGood);
void forgetDiskWritesInChild();

} // namespace tally::rt

#endif
