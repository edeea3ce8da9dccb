// Evaluates the DWARF expressions of call frame information, which PLTs, signal trampolines and
// functions that realign the stack need.

#ifndef TALLY_RT_SAMPLES_UNWIND_EXPRESSIONS_H
#define TALLY_RT_SAMPLES_UNWIND_EXPRESSIONS_H

#include "rt/samples/unwind/process_memory.h"
#include "rt/samples/unwind/registers.h"

namespace tally::rt {

/// Block is the address of the expression's length, which its operations follow. Value is what the
/// expression's stack starts with, and receives the result.
bool evaluate(MemoryReader &Memory, uintptr_t Block, const cpu::Registers &Frame, uint64_t &Value);

} // namespace tally::rt

#endif
