// The part of a comparison that is for jobs. Sums over ranks grow with the ranks, so jobs are
// compared by their wall time, and by each function's slowest and mean rank.

#ifndef TALLY_DRIVER_REPORTS_DIFF_JOBS_H
#define TALLY_DRIVER_REPORTS_DIFF_JOBS_H

#include "driver/reports/diff/diff.h"

namespace tally::reports {

/// Whether either side has several ranks, and both have times.
bool comparesJobs(const Diff &Subject);
/// Whether sums over all ranks mean the same on both sides.
bool haveEqualRanks(const Diff &Subject);
bool haveEqualThreads(const Diff &Subject);
void addWallTimes(const Diff &Subject, Table &Rows);

/// Rows for the table of totals: a title, old, new and the change.
void addJobTotals(const Diff &Subject, Table &Rows);
void writeJobChanges(const Diff &Subject, Printer &OldOut, Printer &NewOut);

/// The keys `ranks` and `wall_ns` of the totals.
void putJobTotals(JsonWriter &Json, const Diff &Subject);
/// A function's slowest and mean rank on each side.
void putRankTimes(FieldWriter &Out, const Diff &Subject, const analysis::Change &One);

} // namespace tally::reports

#endif
