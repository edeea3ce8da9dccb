// The figures of TALLY_METRICS as text.

#ifndef TALLY_DRIVER_RENDER_METRICS_H
#define TALLY_DRIVER_RENDER_METRICS_H

#include "driver/render/printer.h"

namespace tally::render {

/// A table that gets a self and a total column for each metric, ahead of its column of names.
/// Those that do not fit beside the times go in further tables of the same rows.
class TableWithMetrics {
public:
  explicit TableWithMetrics(std::vector<Column> Columns) : Columns(std::move(Columns)) {}

  /// Sum must last until write().
  void add(std::vector<Cell> Cells, const model::Figures &Sum) {
    Rows.emplace_back(std::move(Cells), &Sum.Metrics);
  }
  void write(Printer &Out, size_t Omitted, llvm::StringRef One);

private:
  std::vector<Column> Columns;
  std::vector<std::pair<std::vector<Cell>, const model::MetricFigures *>> Rows;
};

/// A line for each metric of one function.
void writeMetricLines(Printer &Out, const model::Figures &Sum);

} // namespace tally::render

#endif
