// Optional features that follow a thread's timers.
//
// A run without them pays for one test of a byte on the timers' general case, and for nothing on
// their quick case, which is closed to an observed run. Observers are called inside a hook, on the
// thread itself, and a signal handler may come between any two of their instructions.

#ifndef TALLY_RT_CALLS_OBSERVERS_H
#define TALLY_RT_CALLS_OBSERVERS_H

#include "rt/format/layout.h"

namespace tally::rt {

enum Observer : uint8_t {
  ObserverOfMetrics = 1 << 0,
  ObserverOfTrace = 1 << 1,
  ObserverOfPauses = 1 << 7
};
/// ObserverOfPauses is set by the first pause. The other bits are set before the first timer
/// starts.
[[gnu::visibility("hidden")]] extern uint8_t Observers;

inline bool isObserved() { return __builtin_expect(Observers != 0, false); }

/// The thread's time has passed to NewOwner. It comes before each of the two below. Returns
/// whether the thread has lost its core meanwhile.
[[gnu::cold]] bool observeHandOver(layout::Thread &Me, layout::Node &NewOwner, uint64_t Now);
/// A timed call has begun. A site's first call of a probed function begins twice: for the native
/// node that was guessed, which gets no return, and then for the right one.
[[gnu::cold]] void observeEntry(layout::Thread &Me, layout::Node &Callee, uint64_t Now);
/// The thread is back in Caller, and Left owned its time until now. After a tail call or an
/// exception, that ends the calls between the two as well.
[[gnu::cold]] void observeReturn(layout::Thread &Me, layout::Node &Left, layout::Node &Caller,
                                 uint64_t Now);

/// A timed call of a node with NodeIsFollowed has ended. It does not depend on Observers, and comes
/// on the quick case too. The call's start has been cleared.
void observeDuration(layout::Node &Left, uint64_t Began, uint64_t Now);

} // namespace tally::rt

#endif
