// Reads the records of TALLY_METRICS, and works out which of their figures are complete.

#ifndef TALLY_DRIVER_READER_DECODE_METRICS_READER_H
#define TALLY_DRIVER_READER_DECODE_METRICS_READER_H

#include "driver/model/profile.h"
#include "rt/format/list_walk.h"
#include "rt/format/metrics.h"
#include "rt/format/thread_walk.h"

namespace tally::reader {

class MetricsReader {
public:
  explicit MetricsReader(const Image &Records);

  /// Ids has the place in Paths of each path of Figures.
  void read(const layout::Thread &Record, const ThreadFigures<std::vector> &Figures,
            llvm::ArrayRef<model::PathId> Ids, std::vector<model::Path> &Paths);
  /// Of the threads read so far.
  const model::Metering &metering() const { return Found; }

private:
  struct Column {
    uint32_t Index;
    model::MetricId Id;
  };

  void noteThread(const layout::ThreadMetrics &Meter);

  const Image &Records;
  ListWalk Lists;
  std::vector<Column> Columns; // without the metrics that only a later Tally knows
  uint32_t Count = 0;
  bool OpenCallsAreCurrent = false;
  model::Metering Found;
};

} // namespace tally::reader

#endif
