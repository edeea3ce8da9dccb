// The views of a job's ranks and of a run's setting, in each format.

#ifndef TALLY_DRIVER_REPORTS_RANKS_RANKS_H
#define TALLY_DRIVER_REPORTS_RANKS_RANKS_H

#include "driver/reports/report.h"

#include "llvm/Support/JSON.h"

namespace tally::analysis {
struct Setting;
} // namespace tally::analysis

namespace tally::reports {

/// "3 of 4 ranks on 2 nodes"
std::string jobText(const model::Profile &Whole);
/// What matters most about a job, in a few lines; nothing for any other run.
void writeJobSummary(Printer &Out);
/// The few functions that keep a job out of balance, if there are any.
void writeUnevenFunctions(Printer &Out);
void writeRanks(Printer &Out);
void writeAbout(Printer &Out);
/// A printable line for each value of a setting, or for the commonest few.
std::vector<std::string> variantLines(const analysis::Setting &One, bool ShowsAll);

/// The JSON's `job`, and a process's `about`.
void writeJobKey(const Report &Subject, llvm::json::OStream &Json);
void writeAboutKey(const model::Process &One, llvm::json::OStream &Json);

using CsvRowVisitor = llvm::function_ref<void(llvm::ArrayRef<llvm::StringRef>)>;
constexpr const char *RankColumns = "table,subject,place,name,value";
void forEachRankRow(const Report &Subject, CsvRowVisitor Visit);
constexpr const char *AboutColumns = "name,value,processes,ranks,differs";
void forEachAboutRow(const Report &Subject, CsvRowVisitor Visit);

} // namespace tally::reports

#endif
