// What the runtime's own tables say of values, pauses and regions that did not match.

#ifndef TALLY_RT_PRINT_API_TABLES_H
#define TALLY_RT_PRINT_API_TABLES_H

#include "rt/print/rows.h"

namespace tally::rt {

/// Prints nothing for a program that has none of them. Calls libc.
void printValuesAndFaults(const Image &Records, const ThreadWalk<ScratchVector> &Walk);

} // namespace tally::rt

#endif
