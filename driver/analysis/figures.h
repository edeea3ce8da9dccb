// The table of the figures that a call path has, and so every sum of paths. JSON, CSV, the page and
// --sort all take their keys and values from it.

#ifndef TALLY_DRIVER_ANALYSIS_FIGURES_H
#define TALLY_DRIVER_ANALYSIS_FIGURES_H

#include "driver/model/profile.h"

namespace tally::analysis {

enum class Unit : uint8_t {
  Count,
  Ns,
  Bytes,
  Flag,
  // These two are groups of numbers with no getter. render/figures.cpp writes them.
  Metrics,
  SizeClasses,
};

/// The kinds of row that can show a figure.
enum Places : uint8_t {
  InPaths = 1,          // functions and call paths, in JSON and CSV
  InNeighbours = 2,     // callers and callees, in JSON and CSV
  InGroups = 4,         // groups, in JSON and CSV
  InHeapTotals = 8,     // the JSON's memory.heap
  OnPage = 16,          // every table of the page that has times
  OnPageFunctions = 32, // further columns of the page's functions
  OnPagePaths = 64,     // further columns of the page's call paths
};

struct Figure {
  using Value = std::optional<uint64_t>; // none where it is unknown: null in JSON, and sorted last

  const char *Key;   // in JSON, CSV and the page's data
  const char *Title; // for --sort, or null if rows cannot be sorted by it
  Unit In;
  unsigned ShownIn; // Places
  Value (*Of)(const model::Figures &Sum);
  bool (*IsPresent)(const model::Profile &Whole) = nullptr; // null if every profile has it
};

/// Those that the profile has, in the order in which they are written.
std::vector<const Figure *> figuresOf(const model::Profile &Whole);
/// Null if no figure has this title.
const Figure *figureTitled(llvm::StringRef Title);

/// The words of --sort that some view treats in its own way.
struct SortKey {
  static constexpr llvm::StringRef Self = "self", Total = "total", Calls = "calls", Cpu = "cpu",
                                   TotalCpu = "total-cpu", Blocked = "blocked",
                                   PerCall = "per-call", Name = "name";
};
/// All the words of --sort but the names of metrics.
std::vector<llvm::StringRef> sortKeys();

} // namespace tally::analysis

#endif
