// The rules of the findings. Each gives its finding, or an empty one where it does not hold.

#ifndef TALLY_DRIVER_REPORTS_FINDINGS_RULES_H
#define TALLY_DRIVER_REPORTS_FINDINGS_RULES_H

#include "driver/reports/report.h"

namespace tally::reports::rules {

struct Finding {
  std::string Text; // a sentence without its full stop
  // The place in the source that it is about, if it has one.
  llvm::StringRef File = {};
  uint32_t Line = 0;
};

// How a run went wrong: failures.cpp.
Finding crash(Printer &Out);
Finding mpiAbort(Printer &Out);
Finding deadlock(Printer &Out);
Finding stuckRanks(Printer &Out);
Finding killed(Printer &Out);

// Where it lost time or memory: costs.cpp.
Finding lateRank(Printer &Out);
Finding imbalancedRegion(Printer &Out);
Finding contendedLock(Printer &Out);
Finding mostlyWaiting(Printer &Out);
Finding hotLine(Printer &Out);
Finding heapHolder(Printer &Out);
Finding oneTarget(Printer &Out);

} // namespace tally::reports::rules

#endif
