// The metrics `heap` and `headroom`: values that are sampled as a timed function or region begins.

#ifndef TALLY_RT_PROCESS_ENTRY_VALUES_H
#define TALLY_RT_PROCESS_ENTRY_VALUES_H

#include "rt/format/layout.h"

namespace tally::rt {

/// For each new profile, a forked child's too.
void startEntryValues();
/// See observers.h.
void sampleEntry(layout::Thread &Me, layout::Node &Callee, uint64_t Now);

} // namespace tally::rt

#endif
