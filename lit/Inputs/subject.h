// What the programs under test have in common, in C and in C++.

#ifndef TALLY_LIT_SUBJECT_H
#define TALLY_LIT_SUBJECT_H

#include <unistd.h>

/// A function that stays a function at every level, under the name that it is given.
#ifdef __cplusplus
#define KEPT extern "C" __attribute__((noinline))
#else
#define KEPT __attribute__((noinline))
#endif

/// For what depends on the processor, such as the text of an asm statement.
#ifdef __aarch64__
#define X86_OR_ARM(X86, Arm) Arm
#else
#define X86_OR_ARM(X86, Arm) X86
#endif

static volatile unsigned Sink;

/// Work that cannot be optimised away. After a call, it keeps that from being a tail call.
#define WORK() (Sink = Sink + 1)
#define SLEEP_MS(Count) (usleep((Count) * 1000), WORK())
#define REPEAT(Count) for (long Round = 0; Round < (Count); ++Round)

#endif
