// Adds up the CPU time of any set of threads by source line, and by inlined function.

#ifndef TALLY_DRIVER_ANALYSIS_LINES_H
#define TALLY_DRIVER_ANALYSIS_LINES_H

#include "driver/analysis/query.h"

#include <map>

namespace tally::analysis {

/// Whether to count an instruction. It is given the function whose code that is, and then each
/// function that was inlined into the one before.
using LineFilter = llvm::function_ref<bool(llvm::ArrayRef<model::FunctionId>)>;

struct LineRow {
  model::FunctionId Owner = model::Unprobed; // whose machine code it is
  model::SourceLine Line;                    // of the innermost function; 0 if it is unknown
  uint64_t CpuNs = 0;
  uint64_t Samples = 0;
};

/// The hottest first. Unless ByOwner, all inlined copies of a line are one row.
std::vector<LineRow> sumLines(const model::Profile &Whole, Threads Scope, LineFilter Keeps,
                              bool ByOwner);

struct InlinedTree {
  /// In depth-first order, with only their CPU figures. A root is a function that has code of its
  /// own, and something inlined into it.
  Shown<TreeRow> Functions;
  std::vector<model::SourceLine> CalledAt; // for each row; blank for a root
};

/// Top counts the inlined functions, and is 0 for all.
InlinedTree sumInlined(const model::Profile &Whole, Threads Scope, LineFilter Keeps, size_t Top);

/// The functions that have paths, and those that samples found inlined.
std::vector<model::FunctionId> functionsWithInlined(const model::Profile &Whole);

/// The text of some lines, as far as their files are still those that were compiled.
class SourceLines {
public:
  SourceLines(const model::Profile &Whole, llvm::ArrayRef<model::SourceLine> Wanted,
              uint32_t LinesAround = 0);

  /// Without its indentation. Any byte may occur in it.
  std::optional<llvm::StringRef> textOf(const model::SourceLine &Line) const;
  std::optional<llvm::StringRef> indentedTextOf(const model::SourceLine &Line) const;

  /// Why text is missing, such as "'a.c' is gone", for each file in the order of Wanted.
  std::vector<std::string> Gaps;

private:
  std::map<const char *, std::map<uint32_t, std::string>> ByFile;
};

} // namespace tally::analysis

#endif
