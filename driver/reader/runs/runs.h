// Finds the files that a command line means, and groups them into runs by their headers alone.

#ifndef TALLY_DRIVER_READER_RUNS_RUNS_H
#define TALLY_DRIVER_READER_RUNS_RUNS_H

#include "driver/reader/runs/origin.h"
#include "driver/support/problem.h"

#include "llvm/ADT/StringMap.h"

namespace tally::reader {

/// A process with its descendants, one job, or all that share a name. The first to start is first.
using Run = std::vector<Origin>;

/// The run that started last is last.
std::vector<Run> groupIntoRuns(std::vector<Origin> Files);

/// TALLY_OUTPUT, or its default.
std::string outputFolder();

/// Files that are named like profiles but cannot be read are added to Skipped.
llvm::Expected<std::vector<Run>> runsIn(const std::string &Folder, std::vector<Problem> &Skipped);

struct Selection {
  std::vector<std::string> Files;
  std::vector<Problem> Skipped;
  size_t OlderRuns = 0;
  std::optional<int32_t> OnlyRank;
  std::string From = {}, To = {};  // snapshots; empty for the start and the end
  llvm::StringMap<Origin> Origins; // of those files that have been opened already
};

void addRun(const Run &Files, Selection &Chosen);

/// Each named file, the newest run (or all runs) of each folder, and for FOLDER@N its Nth run. No
/// path, or no FOLDER, means outputFolder().
Selection selectFiles(std::vector<std::string> Paths, bool AllRuns);

} // namespace tally::reader

#endif
