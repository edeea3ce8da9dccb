// Holds the signal of samples open in a thread that blocks signals wholesale, and hides that.
//
// The signals that the thread has blocked together with it are its companions. The thread believes
// it blocked whenever all of those are. So that is right for a mask that comes back unseen too, as
// after a handler or a siglongjmp.

#ifndef TALLY_RT_PROCESS_HELD_SIGNAL_H
#define TALLY_RT_PROCESS_HELD_SIGNAL_H

#include "rt/os/system.h"
#include "rt/samples/cpu_timers.h"

#include <csignal>

namespace tally::rt {

inline uint64_t sampleBit() { return maskOf(SampleSignal); }
inline uint64_t readMask() { return changeMask(SIG_BLOCK, 0); }

/// A long list takes this signal in for no reason of its own. systemd's name service blocks twelve
/// while it looks up a user.
bool isWholesale(uint64_t Mask);
bool isHeldIn(uint64_t Mask);

/// Mask is the one that the thread has come with, and is wholesale if it has the signal.
void holdOpenIfBlocked(uint64_t Mask);
void endHold();

/// These come before the program's calls. The first is for one that blocks the signal wholesale,
/// and returns whether to leave it out. The second is for one that unblocks it.
bool holdOpen(uint64_t Signals);
void noteUnblocking(uint64_t Signals);
/// For a call that does not name it. False if the signal is held, and the mask would then no longer
/// show that.
bool keepsHoldThrough(int How, uint64_t Signals);

/// A new thread has the mask of the one that has made it, and so needs these too.
uint64_t companionsOfSampleSignal();
void inheritCompanions(uint64_t Signals);
void hideSampleSignal(uint64_t ItsCompanions, sigset_t &Old);

} // namespace tally::rt

#endif
