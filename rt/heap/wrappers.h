// What stands in for the allocator's functions under TALLY_HEAP=1.

#ifndef TALLY_RT_HEAP_WRAPPERS_H
#define TALLY_RT_HEAP_WRAPPERS_H

namespace tally::rt {

/// Warns if the heap cannot be accounted for. Calls libc.
void startHeapAccounting();

} // namespace tally::rt

#endif
