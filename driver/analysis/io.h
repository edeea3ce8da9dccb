// Adds up I/O over threads and processes, by file and by origin.

#ifndef TALLY_DRIVER_ANALYSIS_IO_H
#define TALLY_DRIVER_ANALYSIS_IO_H

#include "driver/model/io.h"

namespace tally::analysis {

struct FileRow {
  llvm::StringRef File;
  model::IoFigures Sum;
  std::vector<model::FileUse> Uses; // one for each origin
};

bool hasIo(const model::Profile &Whole);
/// Of files and of their uses, the one that took longest is first.
std::vector<FileRow> sumFiles(const model::Profile &Whole);

} // namespace tally::analysis

#endif
