// Alternate signal stacks, without which no handler can run after a stack overflow, and a sample
// could overflow a small stack. A thread is lent one only while it has none of its own, and Tally
// takes samples or is the one to handle SIGSEGV.

#ifndef TALLY_RT_CALLS_SIGNAL_STACKS_H
#define TALLY_RT_CALLS_SIGNAL_STACKS_H

#include <cstddef>
#include <cstdint>

namespace tally::rt {

/// These say whether threads are to be lent stacks from now on, for crashes and for samples.
void wantSignalStacks(bool AreWanted);
void wantSignalStacksForSamples(bool AreWanted);
bool signalStacksAreWanted();
// These four are for the calling thread.
void lendSignalStack();
void takeSignalStackBack();
bool isLentSignalStack(const void *Stack);
/// 0 if the address is not on that stack.
size_t lentBytesAbove(uintptr_t Address);

/// Runs Work on a roomy stack, with all signals but faults blocked. If there is no memory for one,
/// it runs nothing and returns false.
bool runOnSpareStack(void (*Work)(void *), void *Argument);

template <typename Callable> bool runOnSpareStack(Callable Work) {
  return runOnSpareStack([](void *Same) { (*static_cast<Callable *>(Same))(); }, &Work);
}

} // namespace tally::rt

#endif
