// Finds the live copy of a profile (rt/format/live_copy.h), and saves that of a killed process.

#ifndef TALLY_DRIVER_READER_RUNS_LIVE_COPY_H
#define TALLY_DRIVER_READER_RUNS_LIVE_COPY_H

#include "driver/support/regular_file.h"
#include "rt/format/image.h"

namespace tally::reader {

/// Whether there should be a live copy that has more than these records.
bool isBehind(const Image &Records);

/// Maps the live copy of File, whose own records are given. It is empty if none has more than they
/// do. Once its process has ended, the copy also takes the place of the file's contents, and is
/// removed.
llvm::sys::fs::mapped_file_region takeLiveCopy(const std::string &Path, const RegularFile &File,
                                               const Image &Records);

} // namespace tally::reader

#endif
