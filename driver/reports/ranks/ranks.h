// The views of a job's ranks and of a run's setting, in each format.

#ifndef TALLY_DRIVER_REPORTS_RANKS_RANKS_H
#define TALLY_DRIVER_REPORTS_RANKS_RANKS_H

#include "driver/analysis/about.h"
#include "driver/reports/report.h"

namespace tally::reports {

/// The functions that the options choose, each over the ranks.
analysis::Shown<const model::FunctionSpread *> selectSpreads(const Report &Subject);

/// "3 of 4 ranks on 2 nodes"
std::string jobText(const model::Profile &Whole);
/// "12%"
std::string imbalanceText(const model::Spread &Values);
/// The verdict's main sentence on who waits for whom, without its full stop; empty if nobody does.
std::string latenessText(Printer &Out, const analysis::Balance &All);
void writeVerdict(Printer &Out, const analysis::Balance &All);
/// What matters most about a job, in a few lines; nothing for any other run.
void writeJobSummary(Printer &Out);
/// The few functions that keep a job out of balance, if there are any.
void writeUnevenFunctions(Printer &Out);
void writeRanks(Printer &Out, analysis::Threads Scope);
void writeAbout(Printer &Out, analysis::Threads Scope);
/// A printable line for each value of a setting, or for the commonest few.
std::vector<std::string> variantLines(const analysis::Setting &One, bool ShowsAll);

void writeRanksCsv(CsvWriter &Out, analysis::Threads Scope);
void writeAboutCsv(CsvWriter &Out, analysis::Threads Scope);
void putJob(JsonWriter &Json);

} // namespace tally::reports

#endif
