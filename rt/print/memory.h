// The runtime's own tables of memory.

#ifndef TALLY_RT_PRINT_MEMORY_H
#define TALLY_RT_PRINT_MEMORY_H

#include "rt/print/text.h"

namespace tally::rt {

/// Prints the last sample, with no title. Only demangling allocates.
void printResidentMemory(bool MayAllocate = false);
/// Prints nothing if there is only one thread.
void printOwnMemoryByThread();

/// Adds the innermost frames of Path, which is null outside probed code. Unless it may allocate,
/// C++ names lose their parameters and template arguments.
void addPath(Line &Out, const layout::Node *Path, bool MayAllocate, size_t Frames = 16);

} // namespace tally::rt

#endif
