// See open_signals.h.

#include "rt/process/open_signals.h"

#include "rt/calls/threads.h"
#include "rt/process/signal_actions.h"

namespace tally::rt {
namespace {

constexpr uint64_t BusBit = maskOf(SIGBUS);
/// Few block these but by blocking all signals. A mask passes to new threads and comes back after a
/// handler or a siglongjmp, all unseen, so it is the mask that must show what is held open.
constexpr uint64_t SignOfBlockingAll = maskOf(SIGSEGV) | maskOf(SIGILL) | maskOf(SIGFPE);

bool WasEverHeldOpen;
/// The thread's mask has that sign, though the program itself has left SIGBUS out of it.
TALLY_THREAD_LOCAL bool IsOpenByChoice;

bool blocksAll(uint64_t Mask) { return (Mask & SignOfBlockingAll) == SignOfBlockingAll; }
bool mayHoldFaultsOpen() { return load(WasEverHeldOpen) && !IsOpenByChoice; }

} // namespace

bool holdsFaultsOpen(uint64_t Mask) {
  return blocksAll(Mask) && (Mask & BusBit) == 0 && mayHoldFaultsOpen();
}

bool keepFaultsOpen(int How, sigset_t *Given) {
  bool MayHaveBeenHeld = mayHoldFaultsOpen();
  if (!Given)
    return MayHaveBeenHeld;
  uint64_t &Signals = bitsOf(*Given);
  bool NamesBus = (Signals & BusBit) != 0;
  if (How == SIG_UNBLOCK && NamesBus) {
    // With the sign gone there is nothing to tell apart, and a mask that has it may come back.
    IsOpenByChoice |= (Signals & SignOfBlockingAll) == 0 && blocksAll(changeMask(SIG_BLOCK, 0));
  } else if (How != SIG_UNBLOCK && NamesBus && blocksAll(Signals) && isCaught(SIGBUS)) {
    Signals &= ~BusBit;
    store(WasEverHeldOpen, true);
    IsOpenByChoice = false;
  } else if (How == SIG_SETMASK) {
    IsOpenByChoice |= blocksAll(Signals) && !NamesBus;
  } else if ((Signals & SignOfBlockingAll) != 0 && !NamesBus) {
    uint64_t Mask = changeMask(SIG_BLOCK, 0);
    if (How == SIG_BLOCK)
      IsOpenByChoice |= blocksAll(Mask | Signals) && !holdsFaultsOpen(Mask);
    else if (holdsFaultsOpen(Mask))
      changeMask(SIG_BLOCK, BusBit);
  }
  return MayHaveBeenHeld;
}

void hideOpenFaults(bool MayHaveBeenHeld, sigset_t &Old) {
  if (MayHaveBeenHeld && blocksAll(bitsOf(Old)))
    bitsOf(Old) |= BusBit;
}

bool closeOpenFaults() {
  bool AreOpen = holdsFaultsOpen(changeMask(SIG_BLOCK, 0));
  if (AreOpen)
    changeMask(SIG_BLOCK, BusBit);
  return AreOpen;
}

void reopenFaults() { changeMask(SIG_UNBLOCK, BusBit); }

} // namespace tally::rt
