// Runs on different numbers of ranks and threads side by side, in each format.

#ifndef TALLY_DRIVER_REPORTS_SCALE_SCALE_H
#define TALLY_DRIVER_REPORTS_SCALE_SCALE_H

#include "driver/analysis/scaling.h"
#include "driver/reports/report.h"

namespace tally::reports {

/// The vectors are in the order of Found.Runs.
struct Scale {
  const analysis::Scaling &Found;
  std::vector<const Report *> Subjects;
  std::vector<std::string> Labels; // as the user named them
  std::vector<std::string> Notes;
};

void writeScaleJson(const Scale &Subject, llvm::raw_ostream &Stream);
/// In the format of the subjects' options, which is not HTML.
void writeScale(const Scale &Subject, llvm::raw_ostream &Stream);

} // namespace tally::reports

#endif
