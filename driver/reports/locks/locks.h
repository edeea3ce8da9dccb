// The view of locks, in each format. docs/locks.md lists the keys.

#ifndef TALLY_DRIVER_REPORTS_LOCKS_LOCKS_H
#define TALLY_DRIVER_REPORTS_LOCKS_LOCKS_H

#include "driver/reports/report.h"

namespace tally::model {
struct LockName;
} // namespace tally::model

namespace tally::analysis {
struct LockRow;
} // namespace tally::analysis

namespace tally::reports {

/// "queue_lock", "table+40" or "first used in Cache::get (cache.cpp:31)"
std::string nameOfLock(const Report &Subject, const model::LockName &Name);
analysis::Shown<analysis::LockRow> selectLocks(const Report &Subject,
                                               std::vector<analysis::LockRow> All);

void writeLocks(Printer &Out, analysis::Threads Scope);
/// For the end of every view.
void writeDeadlocks(Printer &Out);

void writeLocksCsv(CsvWriter &Out, analysis::Threads Scope);
void putLock(FieldWriter &Out, const analysis::LockRow &Row);
/// The keys `locks` and `deadlocks`.
void putLocks(JsonWriter &Json);

} // namespace tally::reports

#endif
