// Blocks that do not come through malloc's own names: from an allocator's other entry points
// (rt/format/allocators.h), and from a program's own pools.

#ifndef TALLY_RT_HEAP_OWN_ENTRIES_H
#define TALLY_RT_HEAP_OWN_ENTRIES_H

namespace tally::rt {

/// Rebinds the entry points that shared libraries define, and has probed code tell of its calls of
/// the others. Returns whether it has rebound any. Calls libc.
bool coverOwnEntries();

} // namespace tally::rt

#endif
