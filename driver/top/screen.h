// Shows frames on a terminal, and takes the user's keys.

#ifndef TALLY_DRIVER_TOP_SCREEN_H
#define TALLY_DRIVER_TOP_SCREEN_H

#include "driver/top/frame.h"

namespace tally::top {

/// Returns when the user quits, or the terminal is gone.
llvm::Error showOnScreen(Watch &Processes, FrameOptions Options,
                         std::chrono::duration<double> Interval);

} // namespace tally::top

#endif
