// The stand-ins for libc's functions that deal with signals. See stand_ins.h.

#ifndef TALLY_RT_PROCESS_SIGNAL_CALLS_H
#define TALLY_RT_PROCESS_SIGNAL_CALLS_H

#include "rt/process/passed_call.h"

namespace tally::rt {

/// For sigaction, for signal and its like, and for syscall(SYS_rt_sigaction).
long setAction(const Call &Passed);
long setHandler(const Call &Passed);
long setRawAction(const Call &Passed);

/// The new stack is the argument at Index, and the old one the next.
long setSignalStack(const Call &Passed, size_t Index);
long jumpWithCheck(const Call &Passed);

long setMask(const Call &Passed);
/// In a static program, a stand-in may have lost to another definition. Before glibc 2.34,
/// libpthread.a brings its pthread_sigmask along with anything else.
void leaveMasksAlone();
/// The mask that the thread is to have while it waits is the argument at Index.
long waitWithMask(const Call &Passed, size_t Index);

/// The thread is the argument at Index, and the signal the next.
long signalThread(const Call &Passed, size_t Index);

} // namespace tally::rt

#endif
