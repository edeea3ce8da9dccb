// What the runtime exports for Tally's MPI library. Programs must not call these.

#ifndef TALLY_RT_ABOUT_EXPORTS_H
#define TALLY_RT_ABOUT_EXPORTS_H

#include "rt/format/probes.h"

namespace tally::rt {

/// As recordFact() in facts.h, for the calling thread.
[[gnu::visibility("default")]] void noteFact(const char *Name,
                                             const char *Value) asm(TALLY_ABI_NAME(note_fact));

/// Replaces the rank and size that the environment gave with those of MPI_COMM_WORLD.
[[gnu::visibility("default")]] void noteRank(int Rank, int Size,
                                             bool IsSpawned) asm(TALLY_ABI_NAME(note_rank));

} // namespace tally::rt

#endif
