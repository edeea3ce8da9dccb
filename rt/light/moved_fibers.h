// A fiber that changes thread takes the places of its open calls along. It then counts in the area
// of the thread that it has left, where a count is lost if both add to it at once.

#ifndef TALLY_RT_LIGHT_MOVED_FIBERS_H
#define TALLY_RT_LIGHT_MOVED_FIBERS_H

#include <ucontext.h>

namespace tally::rt {

/// For a sample: marks the profile if the thread holds a place of another's.
void checkForMovedFiber(const ucontext_t &Interrupted);

} // namespace tally::rt

#endif
