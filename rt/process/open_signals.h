// A fault kills a thread that blocks its signal. So a thread that blocks all signals keeps SIGBUS
// open, for the faults of a profile that has been truncated. That is hidden from the thread, and
// from the programs that it starts.

#ifndef TALLY_RT_PROCESS_OPEN_SIGNALS_H
#define TALLY_RT_PROCESS_OPEN_SIGNALS_H

#include <csignal>
#include <cstdint>

namespace tally::rt {

/// Comes before the program's call that changes or asks for its mask, with a copy of the given set
/// or null. The result is for hideOpenFaults(), which gets the old mask.
bool keepFaultsOpen(int How, sigset_t *Given);
void hideOpenFaults(bool MayHaveBeenHeld, sigset_t &Old);
/// Whether the calling thread, having this mask, believes that it blocks SIGBUS.
bool holdsFaultsOpen(uint64_t Mask);

/// Gives the thread the mask that it believes it has, for a new program to inherit. Returns whether
/// that has changed anything, which reopenFaults() then undoes.
bool closeOpenFaults();
void reopenFaults();

} // namespace tally::rt

#endif
