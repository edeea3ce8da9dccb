// One picture of the running processes, as text.

#ifndef TALLY_DRIVER_TOP_FRAME_H
#define TALLY_DRIVER_TOP_FRAME_H

#include "driver/render/subject.h"
#include "driver/top/watch.h"

namespace tally::top {

struct FrameOptions {
  render::ReportOptions Shown;
  int32_t Tid = 0;         // of the one thread whose functions are shown, or 0 for all
  bool SinceStart = false; // and not since the sample before
  size_t Height = 0;       // the lines to fill, or 0 to go by Shown.Rows.Top
};

/// Those that a frame lists, in its order.
std::vector<int32_t> threadIdsOf(const Sample &Now);

void writeFrame(const Sample &Now, const FrameOptions &Options, llvm::raw_ostream &Out);

} // namespace tally::top

#endif
