// A timer on each thread's own CPU clock, and what its signal does.
//
// Such a timer needs no privilege, and runs only while its thread does. Recent kernels send its
// signal on the way back to user space, so it interrupts no system call. rt/process/sample_signal.h
// decides which threads may have one.

#ifndef TALLY_RT_SAMPLES_CPU_TIMERS_H
#define TALLY_RT_SAMPLES_CPU_TIMERS_H

#include "rt/format/samples.h"
#include "rt/os/system.h"

#include <csignal>
#include <ucontext.h>

namespace tally::rt {

/// One of libc's own two; see rt/process/sample_signal.h.
constexpr int SampleSignal = 33;
constexpr uint64_t SampleBit = maskOf(SampleSignal);

/// What keeps this process from being sampled, whatever the program does. Calls libc.
layout::NoSamples findObstacleToTimers();

/// For the calling thread. They do nothing if it has a timer already, or none.
void startCpuTimer(layout::Thread &Me);
void stopCpuTimer();
/// Lets a whole period pass before its next signal.
void restartCpuTimer();
/// Has a signal sent to a thread that has no record yet, once it runs.
void inviteThread(int Tid);
/// Whether a timer's signal is that one. No other follows it.
bool acceptInvitation(const siginfo_t &Info);
/// Deletes all threads' timers, for good. A forked child gets none either.
void stopAllCpuTimers();
bool cpuTimersAreStopped();
/// These are for the timers that exist. A thread that starts in between is sampled.
void pauseAllCpuTimers();
void resumeAllCpuTimers();
/// Returns once no handler is at work, or after a moment.
void waitForSampleHandlers();
/// A forked child inherits no timer.
void forgetCpuTimersInChild();

bool isFromCpuTimer(const siginfo_t &Info);
/// Whether the thread's thread-local storage is another than when it made the timer.
bool hasLostThreadLocals(const siginfo_t &Info);
/// For that signal's handler, which must block all signals but faults.
void takeSample(const ucontext_t &Context);

} // namespace tally::rt

#endif
