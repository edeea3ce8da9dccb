// Remembers decoded frame rules for all threads, in a table of fixed size.
//
// Rules are filed under their object's index, which no other object ever gets. So those of an
// unloaded library need not be removed: nothing asks for them unless the same library comes back.

#ifndef TALLY_RT_SAMPLES_UNWIND_RULE_CACHE_H
#define TALLY_RT_SAMPLES_UNWIND_RULE_CACHE_H

#include "rt/samples/unwind/frame_rules.h"

namespace tally::rt {

bool findCachedRules(const CodeObject &Object, uintptr_t Address, FrameRules &Into);
void cacheRules(uintptr_t Address, const FrameRules &Decoded);

} // namespace tally::rt

#endif
