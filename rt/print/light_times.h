// Gives light functions their times in the runtime's own tables. Samples are matched with them by
// address, which needs no symbols. What they spend in native code counts towards their totals, but
// stays the self time of the node that the thread was at.

#ifndef TALLY_RT_PRINT_LIGHT_TIMES_H
#define TALLY_RT_PRINT_LIGHT_TIMES_H

#include "rt/format/thread_walk.h"
#include "rt/print/scratch_vector.h"

namespace tally::rt {

void addLightTimes(const Image &Records, const layout::Thread &Record,
                   ThreadFigures<ScratchVector> &Figures);

} // namespace tally::rt

#endif
