// The view of I/O, in each format. docs/io.md lists the keys.

#ifndef TALLY_DRIVER_REPORTS_IO_IO_H
#define TALLY_DRIVER_REPORTS_IO_IO_H

#include "driver/reports/report.h"

namespace tally::analysis {
struct FileRow;
} // namespace tally::analysis

namespace tally::reports {

void writeIo(Printer &Out, analysis::Threads Scope);
void writeIoCsv(CsvWriter &Out, analysis::Threads Scope);
void putFile(FieldWriter &Out, const analysis::FileRow &Row);
void putIo(JsonWriter &Json);

} // namespace tally::reports

#endif
