// The views of groups and of values, in each format.

#ifndef TALLY_DRIVER_REPORTS_REGIONS_REGIONS_H
#define TALLY_DRIVER_REPORTS_REGIONS_REGIONS_H

#include "driver/analysis/regions.h"
#include "driver/reports/report.h"

namespace tally::reports {

/// Fails if --group names one that the profile lacks.
llvm::Error checkGroups(const Report &Subject);

/// Puts a row with no path, for their sum, before the rows of each name that has several.
std::vector<analysis::ValueRow> withSums(llvm::ArrayRef<analysis::ValueRow> Rows);
/// Those of statisticsOf(), with as many digits as tell them apart.
std::array<std::string, 4> statisticTextsOf(const model::Value &Samples);

void writeGroups(Printer &Out, analysis::Threads Scope);
void writeValues(Printer &Out, analysis::Threads Scope);
void writeGroupsCsv(CsvWriter &Out, analysis::Threads Scope);
void writeValuesCsv(CsvWriter &Out, analysis::Threads Scope);
void putGroupsAndValues(JsonWriter &Json, analysis::Threads Scope);
void putRegionFaults(JsonWriter &Json);

} // namespace tally::reports

#endif
