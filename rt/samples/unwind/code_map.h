// Which loaded object an address lies in. Like the unwinder, it may be asked at any moment, from
// any thread: it takes no lock, opens no file and calls nothing in libc.
//
// An object is described when an address in it is first asked for. Nothing tells the map when a
// library is unloaded, so each answer is checked against what is in memory now.

#ifndef TALLY_RT_SAMPLES_UNWIND_CODE_MAP_H
#define TALLY_RT_SAMPLES_UNWIND_CODE_MAP_H

#include "rt/samples/unwind/code_object.h"
#include "rt/samples/unwind/process_memory.h"

namespace tally::rt {

/// Addresses in objects beyond this many are unknown.
constexpr uint32_t MostCodeObjects = 4096;

/// Notes four words of the auxiliary vector. It calls libc, so the watcher must not be the one to
/// call it. A forked child inherits the map, indexes included.
void startCodeMap();

/// Null for generated code. A library that comes back at the same address is the same object.
const CodeObject *findCodeObject(MemoryReader &Memory, uintptr_t Address);
const CodeObject *findCodeObject(uintptr_t Address);
bool isStillLoaded(MemoryReader &Memory, const CodeObject &Object);

} // namespace tally::rt

#endif
