// Which functions have been seen to call one another in a circle, by any thread.

#ifndef TALLY_RT_CALLS_CYCLES_H
#define TALLY_RT_CALLS_CYCLES_H

#include "rt/format/layout.h"

namespace tally::rt {

/// Equal for the functions of one cycle, and 0 for a function that is in none.
uint32_t cycleOf(const layout::Function &Fn);
/// How many functions it has.
uint32_t sizeOfCycle(uint32_t Cycle);

/// Notes that Caller calls Fn. If that closes a circle, all functions on it join one cycle.
void noteCycle(const layout::Node &Caller, layout::Function &Fn);

} // namespace tally::rt

#endif
