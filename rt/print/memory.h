// The runtime's own table of resident memory.

#ifndef TALLY_RT_PRINT_MEMORY_H
#define TALLY_RT_PRINT_MEMORY_H

namespace tally::rt {

/// Prints the last sample, with no title. Only demangling allocates.
void printResidentMemory(bool MayAllocate = false);

} // namespace tally::rt

#endif
