// What light probes tell the rest of the runtime.

#ifndef TALLY_RT_LIGHT_ANNOUNCED_H
#define TALLY_RT_LIGHT_ANNOUNCED_H

#include "rt/calls/threads.h"

namespace tally::rt {

/// Light probes announce the calls of MPI, and those that have a role.
struct AnnouncedCall {
  const layout::Function *Caller; // null outside such a call
  uint32_t SiteIndex;
};
[[gnu::visibility("default")]] extern TALLY_THREAD_LOCAL
    AnnouncedCall Announced asm(TALLY_ABI_NAME(announced));

} // namespace tally::rt

#endif
