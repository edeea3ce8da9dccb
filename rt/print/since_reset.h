// The process's own records, for the runtime's tables and for the program's questions.

#ifndef TALLY_RT_PRINT_SINCE_RESET_H
#define TALLY_RT_PRINT_SINCE_RESET_H

#include "rt/format/marks.h"

namespace tally::rt {

/// All that has been recorded.
Image liveRecords();

/// What has been recorded since the last reset. After one, the image is a copy.
class RecordsSinceReset {
public:
  RecordsSinceReset();
  const Image &image() const { return Records; }
  /// How long the process ran before the reset.
  uint64_t skippedNs() const { return SkippedNs; }

private:
  Scratch Copy;
  Image Records;
  uint64_t SkippedNs = 0;
};

} // namespace tally::rt

#endif
