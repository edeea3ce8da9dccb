// The life of a profiled process: its start, its forks and its exit.

#ifndef TALLY_RT_PROCESS_PROCESS_H
#define TALLY_RT_PROCESS_PROCESS_H

#include "rt/calls/threads.h"
#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

/// False if it cannot be told.
bool hasOnlyOneThread();
/// Has the hooks record nothing from now on. It may be called on the watcher.
void stopRecording();

/// Comes before an exec or a posix_spawn.
void prepareForNewProgram();

/// Comes before any code's call of a function that has a role. If it returns true, endRole() must
/// follow should that call return.
bool beginRole(layout::Role Does);
void endRole(layout::Role Does);

} // namespace tally::rt

#endif
