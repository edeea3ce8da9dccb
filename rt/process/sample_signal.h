// Shares a signal with libc for samples, so that the program has all of its own to itself.
//
// glibc keeps signal 33 to pass a change of user on to all threads. Its functions let no program
// block it, wait for it or set its action, and its handler ignores a timer's. That handler comes
// with the first new thread, and Tally's then stands in front of it again.
//
// The signal's default action ends the process. So the timers go before anyone else sets an action,
// and before an exec.

#ifndef TALLY_RT_PROCESS_SAMPLE_SIGNAL_H
#define TALLY_RT_PROCESS_SAMPLE_SIGNAL_H

#include "rt/format/samples.h"

namespace tally::rt {

/// Starts samples if nothing is in the way. Calls libc.
void borrowSampleSignal();
/// Leaves no trace of that, for a process that sets an action of its own or may not be able to
/// return from a handler.
void returnSampleSignal(layout::NoSamples Reason);
/// Notices an action that no stand-in has seen being set.
void checkSampleSignal();
/// Ends samples if gdb is watching, since it may stop at each.
void checkForDebugger();

/// Unless a sample would land on the lent stack, it ends the calling thread's and returns false.
bool checkStackForSamples();
/// Gives the calling thread a timer if it may have one.
void sampleThisThread();
/// These surround the program's call of exec. The first says whether there is anything to resume.
bool suspendSamples();
void resumeSamples();

/// Comes before a wait that lets signals in. A thread may have this one blocked, by a raw system
/// call or in a handler, and a sample would then end the wait.
void postponeSample();

} // namespace tally::rt

#endif
