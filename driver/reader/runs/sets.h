// Sets: repetitions of one command, known by run names such as "before#1" and "before#2".

#ifndef TALLY_DRIVER_READER_RUNS_SETS_H
#define TALLY_DRIVER_READER_RUNS_SETS_H

#include "driver/reader/runs/runs.h"

namespace tally::reader {

using RunSet = std::vector<Run>;

inline std::string nameInSet(const std::string &Set, unsigned Number) {
  return Set + "#" + std::to_string(Number);
}

/// A run that belongs to no set is one by itself. The set with the last of Runs is last.
std::vector<RunSet> groupIntoSets(std::vector<Run> Runs);

} // namespace tally::reader

#endif
