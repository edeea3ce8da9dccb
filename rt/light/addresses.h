// Which function each address leads to. A light site records only the addresses of its targets, so
// this must be noted while their library is loaded, and again if another takes its place.

#ifndef TALLY_RT_LIGHT_ADDRESSES_H
#define TALLY_RT_LIGHT_ADDRESSES_H

#include "rt/format/light.h"

namespace tally::rt {

/// A target counts as native until it enters. False when memory has run out.
bool noteTarget(layout::Thread &Me, uintptr_t Address);
void noteEntry(layout::Thread &Me, uintptr_t Address, layout::Function &Light);
/// Null unless one that starts there has run a probe.
layout::Function *lightFunctionAt(uintptr_t Address);

/// Settles the counts of the targets in libraries that are gone.
void retireUnloadedTargets();
void forgetAddressesInChild();

} // namespace tally::rt

#endif
