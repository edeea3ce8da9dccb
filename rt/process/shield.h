// Keeps samples out of a handler that runs on a small alternate stack of the program's, which may
// have room for one signal's frame but not for two.
//
// The handler's action blocks their signal, but only until Tally has stopped the thread's timer.
// libc needs that signal too, and a change of user waits until every thread has taken it. So a
// handler that is left unseen costs the thread its samples, and nothing else.

#ifndef TALLY_RT_PROCESS_SHIELD_H
#define TALLY_RT_PROCESS_SHIELD_H

#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <ucontext.h>

namespace tally::rt {

/// What to block on top of the action's own mask.
uint64_t shieldFor(const struct sigaction &Action);
/// Comes just before the action's handler. Returns whether leaveHandler() must come after it.
bool enterHandler(int Signal, struct sigaction &Action, ucontext_t &Interrupted);
void leaveHandler();
/// Comes before longjmp and its like.
void noteJump(const jmp_buf Target);

} // namespace tally::rt

#endif
