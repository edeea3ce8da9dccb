// Stands Tally's handler in front of the program's signal actions, and keeps it out of their sight.
//
// The handler takes the place of a default action that ends the process, so that the ending can be
// recorded. For the signals of a crash it also stands in front of the program's handler: to look
// first at a fault that may be in the profile's pages, and to keep still for a crash handler. So it
// does for any handler that asks for an alternate stack (signal_frames.h). The stand-ins for
// sigaction and its like show the program only its own actions. Without them, as under a sanitizer,
// there is no handler at all.

#ifndef TALLY_RT_PROCESS_SIGNAL_ACTIONS_H
#define TALLY_RT_PROCESS_SIGNAL_ACTIONS_H

#include "rt/os/system.h"

#include <csignal>
#include <optional>

namespace tally::rt {

using SignalHandler = void (*)(int, siginfo_t *, void *);

/// Handler is for a signal whose action is the default one. These three call libc.
void catchSignals(SignalHandler Handler);
/// For a process that is about to lose its system calls.
void catchOnlyMemoryFaults();
void keepCatchingSignalsInChild();
bool isCaught(int Signal);

/// These surround vfork, whose wait only a signal without a handler can end.
void stepAsideForVfork();
void stepBackAfterVfork();

/// Makes one step of the program's call and of what Tally does after it, where the old or the new
/// handler asks for an alternate stack. No signal comes to this thread between the two, and no
/// other thread finds them half done.
std::optional<Locked> lockAction(int Signal, bool AsksForAlternateStack);
/// Comes after the program has set a signal's action.
void noteNewAction(int Signal, bool AsksForAlternateStack = false);
/// Puts the program's own action in the place of one that the kernel has reported.
void hideHandler(int Signal, struct sigaction &Reported);
sighandler_t hideHandler(int Signal, sighandler_t Reported);

} // namespace tally::rt

#endif
