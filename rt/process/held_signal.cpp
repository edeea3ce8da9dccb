// See held_signal.h.

#include "rt/process/held_signal.h"

#include "rt/calls/threads.h"

#include <utility>

namespace tally::rt {
namespace {

TALLY_THREAD_LOCAL uint64_t Companions;
/// False in a thread that no stand-in has seen being made.
TALLY_THREAD_LOCAL bool KnowsCompanions;

/// Leaves out the signals that a mask may lack though the program has asked for them.
uint64_t companionsIn(uint64_t Mask) {
  return Mask & (maskOf(SIGSYS + 1) - 1) &
         ~(sampleBit() | maskOf(SIGBUS) | maskOf(SIGKILL) | maskOf(SIGSTOP));
}

int countCompanions(uint64_t Mask) {
  int Count = 0;
  for (Mask = companionsIn(Mask); Mask != 0; Mask &= Mask - 1)
    ++Count;
  return Count;
}

/// Programs that block "all" signals often leave out those of faults, and a few that they handle.
bool isNearlyAll(uint64_t Mask) { return countCompanions(Mask) > 16; }

bool hasAll(uint64_t Mask, uint64_t Signals) { return Signals != 0 && (Mask & Signals) == Signals; }

/// The child of vfork shares this memory, but has a mask of its own.
bool setCompanions(uint64_t New) {
  if (New != Companions && !ownsProfile())
    return false;
  Companions = New;
  return true;
}

} // namespace

bool isWholesale(uint64_t Mask) { return countCompanions(Mask) > 8; }
bool isHeldIn(uint64_t Mask) { return hasAll(Mask, Companions); }

void holdOpenIfBlocked(uint64_t Mask) {
  bool MayHaveInheritedItOpen = !std::exchange(KnowsCompanions, true) && isNearlyAll(Mask);
  if ((Mask & sampleBit()) == 0 && !MayHaveInheritedItOpen)
    return;
  Companions = companionsIn(Mask);
  changeMask(SIG_UNBLOCK, sampleBit());
}

void endHold() { Companions = 0; }

/// Where it is held already, the fewer companions stay, as the thread may jump back to those.
bool holdOpen(uint64_t Signals) {
  uint64_t New = companionsIn(Signals);
  return (New != Companions && isHeldIn(New) && isHeldIn(readMask())) || setCompanions(New);
}

void noteUnblocking(uint64_t Signals) {
  if ((Signals & Companions) == 0)
    setCompanions(0);
}

bool keepsHoldThrough(int How, uint64_t Signals) {
  if ((Signals & Companions) == 0)
    return true;
  uint64_t Mask = How == SIG_SETMASK ? 0 : readMask();
  if (How == SIG_UNBLOCK)
    return !isHeldIn(Mask) ||
           (isWholesale(Companions & ~Signals) && setCompanions(Companions & ~Signals));
  // The program is about to block all of the companions, but not the signal.
  if (!isHeldIn(Mask) && isHeldIn(Mask | Signals))
    setCompanions(0);
  return true;
}

uint64_t companionsOfSampleSignal() { return Companions; }

void inheritCompanions(uint64_t Signals) {
  Companions = Signals;
  KnowsCompanions = true;
}

void hideSampleSignal(uint64_t ItsCompanions, sigset_t &Old) {
  if (hasAll(bitsOf(Old), ItsCompanions))
    bitsOf(Old) |= sampleBit();
}

} // namespace tally::rt
