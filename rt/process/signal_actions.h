// Stands Tally's handler in front of the program's signal actions, and keeps it out of their sight.
//
// The handler takes the place of a default action that ends the process, so that the ending can be
// recorded. It never displaces a handler of the program's, except to look first at a fault that may
// be in the profile's pages. The stand-ins for sigaction and its like show the program only its own
// actions. Without them, as under a sanitizer, there is no handler at all.

#ifndef TALLY_RT_PROCESS_SIGNAL_ACTIONS_H
#define TALLY_RT_PROCESS_SIGNAL_ACTIONS_H

#include <csignal>

namespace tally::rt {

using SignalHandler = void (*)(int, siginfo_t *, void *);

/// Handler is for a signal whose action is the default one. These three call libc.
void catchSignals(SignalHandler Handler);
/// Gives the program's actions back to the kernel.
void stopCatchingSignals();
/// From now on SIGSEGV is looked at first too. It may be called on the watcher.
void lookFirstAtAllFaults();
void keepCatchingSignalsInChild();

/// Comes after the program has set a signal's action.
void noteNewAction(int Signal);
/// Puts the program's own action in the place of one that the kernel has reported.
void hideHandler(int Signal, struct sigaction &Reported);
sighandler_t hideHandler(int Signal, sighandler_t Reported);

/// A fault kills a thread that blocks its signal. So a thread that blocks all signals keeps SIGBUS
/// open, which these two hide from it.
void keepFaultsOpen(sigset_t &Blocked);
void hideOpenFaults(sigset_t &Blocked);

} // namespace tally::rt

#endif
