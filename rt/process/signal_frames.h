// Keeps the program's handlers off the stack that Tally has lent to a thread.
//
// A handler that asks for an alternate stack runs on the one that the lent stack covers, or if
// there is none, on the thread's own. It may rely on that: to switch fibers, to have room, or to be
// found by a garbage collector. The kernel starts it on the lent one, so Tally's handler stands in
// front, and moves the kernel's frame to where it would have been. It blocks no more signals for
// that, since it could not find the mask again that a wait such as ppoll had set.

#ifndef TALLY_RT_PROCESS_SIGNAL_FRAMES_H
#define TALLY_RT_PROCESS_SIGNAL_FRAMES_H

#include <csignal>
#include <cstdint>
#include <ucontext.h>

extern "C" {

/// The handler that the kernel is given. It calls the next function, adds the result to the stack
/// pointer, Info and Context, and jumps to the one after. Frame is the stack pointer as each of
/// them is reached.
[[gnu::visibility("hidden")]] void tallySignalEntry(int Signal, siginfo_t *Info, void *Context);
intptr_t tallyPlaceSignalFrame(int Signal, siginfo_t *Info, void *Context, char *Frame);
void tallyOnSignal(int Signal, siginfo_t *Info, void *Context, char *Frame);
/// What a handler returns to if libc has not set its action. Unwinders know it by its instructions,
/// which gdb looks at only in a function with "sigaction" in its name.
[[gnu::visibility("hidden")]] void tallySignalReturn() asm("__tally__hidden_sigaction_return");

} // extern "C"

namespace tally::rt {

inline bool asksForAlternateStack(const struct sigaction &Action) {
  return Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN &&
         (Action.sa_flags & SA_ONSTACK) != 0;
}

/// No frame is moved after this. Valgrind would take the copy for writes beyond the stack.
void leaveFramesOnLentStacks();
/// Go's runtime finds a lent stack by a bare system call and takes it for its own, so its handler
/// stays there. So does any that would go to the interrupted stack, which may be a goroutine's.
void noteHandlerOfGo(sighandler_t Handler);
/// Takes the program's actions for SIGSEGV and SIGPIPE, which Go sets in that order.
bool areActionsOfGo(const struct sigaction &ForFaults, struct sigaction &ForPipes);

/// How far Frame is from the place that it would have had. It is 0 unless the kernel has just gone
/// to the lent stack. Signals that have come together move together.
intptr_t distanceToOwnPlace(sighandler_t Handler, const char *Frame, const ucontext_t &Context);
/// Whether that place is all in its stack. Where system calls are forbidden, it is taken to be.
bool hasRoomForFrame(const char *Frame, intptr_t Distance);
/// Copies the frame, which holds Context, to that place.
void copyFrame(char *Frame, intptr_t Distance, void *Context);

/// These surround the program's handler. The first returns whether that runs on the covered stack,
/// which its context then shows in place of the lent one.
bool showCoveredStack(ucontext_t &Context);
void hideCoveredStack(ucontext_t &Context);

} // namespace tally::rt

#endif
