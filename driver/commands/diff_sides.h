// What `tally diff` compares: two runs, or two sets of runs.

#ifndef TALLY_DRIVER_COMMANDS_DIFF_SIDES_H
#define TALLY_DRIVER_COMMANDS_DIFF_SIDES_H

#include "driver/analysis/set_comparison.h"
#include "driver/commands/options.h"
#include "driver/reader/runs/runs.h"

#include <array>

namespace tally::commands {

struct DiffSide {
  reader::Selection Chosen;
  llvm::StringMap<size_t> RunOfFile; // a file that is not here belongs to the first run
};
using DiffSides = std::array<DiffSide, 2>;

llvm::Expected<DiffSides> selectSides(const Arguments &Given);

/// Whole was read from the side's files.
analysis::RunSet runsOf(const DiffSide &Side, const model::Profile &Whole);

} // namespace tally::commands

#endif
