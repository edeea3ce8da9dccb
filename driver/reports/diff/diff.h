// The comparison of two profiles, in each format.

#ifndef TALLY_DRIVER_REPORTS_DIFF_DIFF_H
#define TALLY_DRIVER_REPORTS_DIFF_DIFF_H

#include "driver/analysis/comparison.h"
#include "driver/reports/report.h"

namespace tally::reports {

struct Diff {
  const ReportOptions &Options;
  Report Old;
  Report New;
  const analysis::Comparison &Found; // its functions in the order in which to show them
  std::vector<std::string> Notes;
  std::vector<std::string> Breaches; // of thresholds, as sentences
};

void writeDiffText(const Diff &Subject, llvm::raw_ostream &Out);
void writeDiffJson(const Diff &Subject, llvm::raw_ostream &Stream);
void writeDiffCsv(const Diff &Subject, llvm::raw_ostream &Stream);

/// "+1.2 s (+12%)", or "=" for noise.
Cell timeCell(const analysis::TimeChange &Time, bool IsEstimated);
/// "+1,200 (+12.5%)"
std::string countChange(uint64_t Old, uint64_t New);

} // namespace tally::reports

#endif
