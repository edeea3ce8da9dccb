// Borrows a signal for samples, for as long as the program cannot tell.
//
// A thread has a timer only while its signal can be taken at once, on a stack with room for it: a
// pending signal could be seen, or could end a later ppoll. So a thread that blocks signals
// wholesale keeps this one open, which is hidden from it (held_signal.h). A program that names the
// signal in an action or a mask, or that is sent it while it believes it blocked, has it back for
// good.
//
// Where a program wants SIGURG before it starts any thread, as PostgreSQL does, samples may go on
// with SIGWINCH.

#ifndef TALLY_RT_PROCESS_SAMPLE_SIGNAL_H
#define TALLY_RT_PROCESS_SAMPLE_SIGNAL_H

#include <csignal>
#include <cstdint>

namespace tally::rt {

/// Starts samples if nothing is in the way. Calls libc.
void borrowSampleSignal();
bool isSampling();
/// Leaves no trace of that, for a process that may not be able to return from a handler.
void returnSampleSignal();
/// Gives the calling thread a timer if it may have one. Its mask must be the program's.
void sampleThisThread();
/// For the watcher: notices an action that was set by a raw system call.
void checkSampleSignal();

/// Comes before the program's call that sets an action.
void beforeHandlerCall(int Signal, sighandler_t New);
/// Comes after a sigaction() that has succeeded. Old may be null.
void afterActionCall(int Signal, bool IsSet, struct sigaction *Old);
/// The same for signal() and its like. Returns the handler to report.
sighandler_t afterHandlerCall(int Signal, sighandler_t Old);

/// Comes before the program's call that changes or asks for its mask, with a copy of the given set
/// or null. The result is for hideSampleSignal(), which gets the old mask.
uint64_t beforeMaskCall(int How, sigset_t *Given);

/// Whether the thread blocks the signal unseen, as in a handler or by a raw system call. A wait
/// that lets signals in must then keep it out, or a sample would end the wait.
bool mayHaveSamplePending();

/// These surround the program's call that gives the thread an alternate stack, or takes it away.
void beforeNewSignalStack();
void afterNewSignalStack();

} // namespace tally::rt

#endif
