// Adds a snapshot to the file beside the process's own profile.

#ifndef TALLY_RT_SNAPSHOTS_FILE_H
#define TALLY_RT_SNAPSHOTS_FILE_H

#include "rt/format/snapshots.h"

namespace tally::rt {

/// Takes and returns what SnapshotWriter::add() does.
long addToSnapshotFile(const layout::Mark &Taken, const layout::Mark *Reset);

} // namespace tally::rt

#endif
