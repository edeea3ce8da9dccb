// Keeps samples out of a handler that runs on an alternate stack of the program's, which may have
// room for one signal's frame but not for two.
//
// The handler's action blocks their signal. libc needs that signal too, and a change of user waits
// until every thread has taken it. So the shield is lifted however the handler is left.

#ifndef TALLY_RT_PROCESS_SHIELD_H
#define TALLY_RT_PROCESS_SHIELD_H

#include <csignal>
#include <cstdint>
#include <ucontext.h>

namespace tally::rt {

/// What to block on top of the action's own mask.
uint64_t shieldFor(const struct sigaction &Action);
/// Comes just before the action's handler, and lifts the shield if that has a roomy stack.
void enterHandler(struct sigaction &Action, ucontext_t &Interrupted);

/// It stays true after the handler has returned.
bool mayBeShielded();
/// For a thread that is about to leave by a jump or an exec.
void liftShield();

} // namespace tally::rt

#endif
