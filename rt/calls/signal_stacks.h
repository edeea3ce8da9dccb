// Alternate signal stacks, without which no handler can run after a stack overflow, and a sample
// could overflow a small stack. A thread is lent one while Tally takes samples, or is the one to
// handle SIGSEGV and the thread has none of its own.
//
// A stack of the program's may be small, or freed and still in place, so no sample may use it. The
// lent one then covers it: the kernel knows only of that, and the program's handlers are moved to
// its own (rt/process/signal_frames.h).

#ifndef TALLY_RT_CALLS_SIGNAL_STACKS_H
#define TALLY_RT_CALLS_SIGNAL_STACKS_H

#include <csignal>
#include <cstddef>
#include <cstdint>

namespace tally::rt {

/// These say whether threads are to be lent stacks from now on, for crashes and for samples.
void wantSignalStacks(bool AreWanted);
void wantSignalStacksForSamples(bool AreWanted);
bool signalStacksAreWanted();
void neverCoverSignalStacks();
// These are for the calling thread.
void lendSignalStack();
void takeSignalStackBack();
bool isLentSignalStack(const void *Stack);
/// 0 if the address is not on that stack.
size_t lentBytesAbove(uintptr_t Address);
/// These two have SS_DISABLE if there is none.
stack_t lentSignalStack();
stack_t &coveredSignalStack();
/// Comes after the program has given the kernel another stack, or none.
void replaceSignalStack();
/// Gives the kernel the covered one, if any. It writes nothing, and so suits the child of vfork.
void uncoverSignalStack();
bool isOnCoveredSignalStack();

inline bool isInUse(const stack_t &Stack) { return (Stack.ss_flags & SS_DISABLE) == 0; }
inline bool holds(const stack_t &Stack, uintptr_t Address) {
  return isInUse(Stack) && Address - reinterpret_cast<uintptr_t>(Stack.ss_sp) - 1 < Stack.ss_size;
}
constexpr stack_t NoSignalStack = {nullptr, SS_DISABLE, 0};

/// Runs Work on a roomy stack, with all signals but faults blocked. If there is no memory for one,
/// it runs nothing and returns false.
bool runOnSpareStack(void (*Work)(void *), void *Argument);

template <typename Callable> bool runOnSpareStack(Callable Work) {
  return runOnSpareStack([](void *Same) { (*static_cast<Callable *>(Same))(); }, &Work);
}

} // namespace tally::rt

#endif
