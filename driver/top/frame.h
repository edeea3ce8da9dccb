// One picture of the running processes, as text.

#ifndef TALLY_DRIVER_TOP_FRAME_H
#define TALLY_DRIVER_TOP_FRAME_H

#include "driver/render/subject.h"
#include "driver/top/watch.h"

namespace tally::top {

struct FrameOptions {
  render::ReportOptions Shown;
  int32_t Tid = 0;         // of the one thread that the keys have picked, or 0
  bool SinceStart = false; // and not since the sample before
  size_t Height = 0;       // the lines to fill, or 0 to go by Shown.Rows.Top
};

/// The order of a frame's functions.
llvm::StringRef sortKeyOf(const Sample &Now, const FrameOptions &Options);
/// Those that a frame lists, in its order.
std::vector<int32_t> threadIdsOf(const Sample &Now);

void writeFrame(const Sample &Now, const FrameOptions &Options, llvm::raw_ostream &Out);

} // namespace tally::top

#endif
