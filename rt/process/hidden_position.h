// The wrappers give a program its own position (calls/position.cpp) unless they see that its link
// may hide symbols. Should one do so unseen, the probes and the runtime have a position each, and
// nothing can be recorded safely.

#ifndef TALLY_RT_PROCESS_HIDDEN_POSITION_H
#define TALLY_RT_PROCESS_HIDDEN_POSITION_H

namespace tally::rt {

/// Calls libc.
bool programHidesPosition();
void warnOfHiddenPosition();

} // namespace tally::rt

#endif
