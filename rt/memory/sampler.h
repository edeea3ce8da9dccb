// Takes samples of the process's memory, and decides how often the watcher can afford them.
// Nothing here allocates, calls libc or needs thread-local storage.

#ifndef TALLY_RT_MEMORY_SAMPLER_H
#define TALLY_RT_MEMORY_SAMPLER_H

#include "rt/format/memory.h"

namespace tally::rt {

/// Null if there was no room for it.
extern layout::MemorySamples *TheSamples;

/// For each new profile, a forked child's too. First is its first thread.
void prepareMemorySamples(layout::Thread &First);
/// A whole sample but for the allocator's view. Safe in a signal handler and inside malloc.
void sampleMemory();
/// What is left under the nearest limit now. UnknownBytes if another thread keeps the sampler busy.
uint64_t readHeadroom();

/// For each of the watcher's rounds, if it has descriptors of its own.
void watchMemory();

/// Zeroed memory that counts under Part::Samples, or null. Needs the sampler's lock.
void *reserveForSamples(uint64_t Size);

} // namespace tally::rt

#endif
