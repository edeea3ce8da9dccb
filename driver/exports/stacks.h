// Call paths as other tools take them: lists of named frames, each list with its numbers.

#ifndef TALLY_DRIVER_EXPORTS_STACKS_H
#define TALLY_DRIVER_EXPORTS_STACKS_H

#include "driver/analysis/sums.h"
#include "driver/exports/formats.h"

#include <functional>

namespace tally::exports {

using FrameId = uint32_t;

struct Frame {
  model::FunctionId Fn = model::Unprobed;
  std::string Name; // printable, and no other frame's, since most readers go by names alone
  std::string File; // printable; empty unless it is a source file
  uint32_t Line = 0;
};

/// A frame for each function that ran.
class Frames {
public:
  /// Stands for callers that the profile does not know, or that a stack has no room for.
  static constexpr FrameId Missing = 0;

  /// Respell replaces what a format would take for its own syntax.
  explicit Frames(const Export &Subject, void (*Respell)(std::string &Name) = nullptr);

  FrameId idOf(model::FunctionId Fn) const { return Ids.lookup(Fn); }
  const Frame &operator[](FrameId Id) const { return All[Id]; }
  llvm::ArrayRef<Frame> all() const { return All; }

private:
  std::vector<Frame> All;
  llvm::DenseMap<model::FunctionId, FrameId> Ids;
};

/// Printable, and not endless.
std::string clipped(llvm::StringRef Text);
void replaceAll(std::string &Text, llvm::StringRef Old, llvm::StringRef New);

/// A deeper stack loses its middle, so that the output stays in proportion to the profile.
constexpr size_t MaxStackDepth = 1024;

/// Visits each path of the threads, merged, with its frames from the outermost in.
void forEachStack(analysis::Threads Scope, const Frames &Known,
                  llvm::function_ref<void(llvm::ArrayRef<FrameId>, const model::Path &)> Visit);

/// A weight or a metric that the profile holds.
struct Measure {
  std::string Name;
  const char *Unit; // "nanoseconds", "bytes" or "count"
  std::function<uint64_t(const model::Figures &)> Of;
};

constexpr const char *TimeMeasure = "time";
constexpr const char *CpuMeasure = "cpu";

/// All that the profile holds. Time is first, or else calls.
std::vector<Measure> measuresOf(const model::Profile &Whole);
/// What one instruction has of a measure of its path. Only time that was spent running has a place.
uint64_t shareOfHit(const Measure &By, const model::Figures &Own, const model::Hit &One);
/// The one of Export::By, if the profile holds it.
llvm::Expected<Measure> weightOf(const Export &Subject);

} // namespace tally::exports

#endif
