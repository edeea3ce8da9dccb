// Who a process is: the name of its file, and what its header says about it.

#ifndef TALLY_RT_PROCESS_IDENTITY_H
#define TALLY_RT_PROCESS_IDENTITY_H

#include "rt/format/layout.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// PROGRAM.HOST.PID, in characters that need no quoting.
Buffer<160> profileName();
void describeProcess(layout::Thread &Me);
void describeChild(layout::Thread &Me, const ParentMapping &Parent);

} // namespace tally::rt

#endif
