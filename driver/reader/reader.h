// Reads profiles into the model. Whatever their bytes are, the model is consistent, and time and
// memory stay in proportion to their size.

#ifndef TALLY_DRIVER_READER_READER_H
#define TALLY_DRIVER_READER_READER_H

#include "driver/model/profile.h"
#include "driver/reader/decode/process_reader.h"
#include "driver/reader/runs/runs.h"

namespace tally::reader {

struct ReadOptions {
  /// Past this many paths, those of further processes are pooled; see model/path_pool.h.
  size_t WholePaths = SIZE_MAX;
  /// Those of thousands of ranks take gigabytes, so only a view that shows them asks for them.
  bool ReadsEvents = false;
  bool ShowsProgress = false;
};

/// Has no processes if no file could be read. A file that is selected twice counts once.
model::Profile readProfile(const Selection &Chosen, bool IsNet, const ReadOptions &How = {});

} // namespace tally::reader

#endif
