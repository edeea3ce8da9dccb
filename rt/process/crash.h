// Records a signal that ends the process, reports it if it is a crash, and then lets it have its
// default action.

#ifndef TALLY_RT_PROCESS_CRASH_H
#define TALLY_RT_PROCESS_CRASH_H

#include <csignal>

namespace tally::rt {

/// A SignalHandler. Info and Context are null if they are not known.
void onFatalSignal(int Signal, siginfo_t *Info, void *Context);

} // namespace tally::rt

#endif
