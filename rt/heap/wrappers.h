// What stands in for the allocator's functions under TALLY_HEAP=1.

#ifndef TALLY_RT_HEAP_WRAPPERS_H
#define TALLY_RT_HEAP_WRAPPERS_H

#include <cstdint>
#include <string_view>

namespace tally::rt {

/// Warns if the heap cannot be accounted for. Calls libc.
void startHeapAccounting();
/// The symbol of the function that the code at Address stands in for, or nothing.
std::string_view wrappedSymbolAt(uintptr_t Address);

} // namespace tally::rt

#endif
