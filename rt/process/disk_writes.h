// Keeps a long run's profile from wearing the disk: it decides when the profile moves to a live
// copy (rt/format/live_copy.h), and how often that is saved.
//
// It moves only where the copy is sure to outlive a kill and to be found: not in a container or a
// job, whose /dev/shm may go with it, and not on a network's disk, which other machines read.

#ifndef TALLY_RT_PROCESS_DISK_WRITES_H
#define TALLY_RT_PROCESS_DISK_WRITES_H

namespace tally::rt {

/// For the watcher, after each round. It must have descriptors of its own.
void watchDiskWrites();
void forgetDiskWritesInChild();

} // namespace tally::rt

#endif
