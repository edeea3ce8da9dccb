// The JSON that the page's scripts read. Its keys are private to this folder. It is not the JSON
// report, because that grows with threads times functions, and a page must stay small.

#ifndef TALLY_DRIVER_PAGE_DATA_H
#define TALLY_DRIVER_PAGE_DATA_H

#include "driver/page/columns.h"
#include "driver/render/subject.h"

namespace tally::page {

using llvm::json::OStream;
using render::Report;

// Each writes keys of the one top object.
void writeRun(const Report &Subject, OStream &Json);
void writeCalls(const Report &Subject, OStream &Json);
void writeGroupsAndValues(const Report &Subject, OStream &Json);
void writeLanes(const Report &Subject, OStream &Json);
void writeMpi(const Report &Subject, OStream &Json);
void writeMemory(const Report &Subject, OStream &Json);
void writeEvents(const Report &Subject, OStream &Json);

/// The key `paths`, for the whole profile or for one lane.
void writePaths(const Report &Subject, analysis::Threads Scope, OStream &Json);

/// "rank 3", or "pid 42"
std::string labelOf(const model::Process &Process);

} // namespace tally::page

#endif
