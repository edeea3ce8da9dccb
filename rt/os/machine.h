// What the runtime needs from the processor. Each architecture has a machine_*.h, which defines
// the same names, and a hooks_*.S, which defines the hooks' entries and the functions below.

#ifndef TALLY_RT_OS_MACHINE_H
#define TALLY_RT_OS_MACHINE_H

#if defined(__x86_64__) && defined(__LP64__)
#include "rt/os/machine_x86_64.h"
#elif defined(__AARCH64EL__) && defined(__LP64__)
#include "rt/os/machine_aarch64.h"
#else
#error "Tally's runtime is for x86-64 and little-endian AArch64"
#endif

extern "C" [[gnu::visibility("hidden")]] void tallyCallWithVectorsSaved(void (*Work)(void *),
                                                                        void *Argument);

/// Returns the new thread's id, or the negated error number. The thread ends when Work returns.
extern "C" [[gnu::visibility("hidden")]] long
tallyStartThread(long Flags, void *StackTop, int32_t *Tid, void (*Work)(), void *ThreadBlock);

/// Runs the instructions of one call's probes Times times, on Slots, without the call.
extern "C" [[gnu::visibility("hidden")]] void tallyRehearseProbes(void *Slots, long Times);

#endif
