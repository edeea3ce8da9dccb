// The list of a folder's runs, in each format.

#ifndef TALLY_DRIVER_REPORTS_SCALE_RUNS_H
#define TALLY_DRIVER_REPORTS_SCALE_RUNS_H

#include "driver/reports/report.h"

namespace tally::reports {

/// It needs nothing of the profile that it was made from.
struct RunRow {
  size_t Number = 0;
  uint64_t StartUnixNs = 0;
  uint64_t WallNs = 0;
  size_t Ranks = 0;
  uint32_t Threads = 0; // as `tally scale` counts them
  size_t Processes = 0;
  model::Ending Ended = model::Ending::Exit; // of the first process that did not exit
  std::string Command;
};

RunRow runRowOf(size_t Number, const model::Profile &Whole);
void writeRunList(const analysis::Shown<RunRow> &Runs, const ReportOptions &Options,
                  llvm::raw_ostream &Stream);

} // namespace tally::reports

#endif
