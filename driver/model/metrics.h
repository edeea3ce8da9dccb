// What TALLY_METRICS measured, for call paths and for processes.

#ifndef TALLY_DRIVER_MODEL_METRICS_H
#define TALLY_DRIVER_MODEL_METRICS_H

#include <cstdint>
#include <memory>
#include <vector>

namespace tally::model {

/// A position in layout::MetricKinds, which has the name and the unit.
using MetricId = uint8_t;

struct MetricFigure {
  MetricId Id = 0;
  bool SelfIsLow = false;  // some calls went unmeasured
  bool SelfIsHigh = false; // it takes in callees that went unmeasured
  bool TotalIsLow = false;
  uint64_t Self = 0;
  uint64_t Total = 0;
  uint64_t FunctionTotal = 0; // its part in its function's total, where recursion counts once
};

/// The metrics of a path, or of many together. Most runs have none, and then this takes only the
/// room of a pointer.
class MetricFigures {
public:
  MetricFigures() = default;
  MetricFigures(const MetricFigures &Other) { *this += Other; }
  MetricFigures(MetricFigures &&) = default;
  MetricFigures &operator=(const MetricFigures &Other) { return *this = MetricFigures(Other); }
  MetricFigures &operator=(MetricFigures &&) = default;

  MetricFigures &operator+=(const MetricFigures &More) {
    if (More.All)
      for (const MetricFigure &One : *More.All)
        add(One);
    return *this;
  }
  void add(const MetricFigure &More);
  /// Null if the metric was not measured here.
  const MetricFigure *find(MetricId Id) const;
  /// Turns a path's totals into what it adds to its function's row.
  void keepFunctionShare(bool IsRecursive);

private:
  std::unique_ptr<std::vector<MetricFigure>> All;
};

struct Metering {
  std::vector<MetricId> Measured; // in the order in which they were asked for
  std::vector<MetricId> UserOnly; // those that leave out what happens in the kernel
  std::vector<MetricId> WithGaps; // those that some thread did not count all the time
  uint64_t Reads = 0;
  uint64_t ReadNs = 0;
};

} // namespace tally::model

#endif
