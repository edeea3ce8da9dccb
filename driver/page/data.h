// The JSON that the page's scripts read. Its keys are private to this folder. It is not the JSON
// report, because that grows with threads times functions, and a page must stay small.

#ifndef TALLY_DRIVER_PAGE_DATA_H
#define TALLY_DRIVER_PAGE_DATA_H

#include "driver/page/columns.h"
#include "driver/render/printer.h"

namespace tally::page {

using render::Report;

// Each writes keys of the one top object.
void writeRun(JsonWriter &Json);
void writeEndings(JsonWriter &Json);
void writeCalls(JsonWriter &Json);
void writeGroupsAndValues(JsonWriter &Json);
void writeLanes(JsonWriter &Json);
void writeMpi(JsonWriter &Json);
void writeMemory(JsonWriter &Json);
void writeEvents(JsonWriter &Json);

/// The key `paths`, for the whole profile or for one lane.
void writePaths(analysis::Threads Scope, JsonWriter &Json);

/// "rank 3", or "pid 42"
std::string labelOf(const model::Process &Process);
/// A thread's label, after that of its process if there are several.
std::string labelOf(const model::Profile &Whole, const model::Process &Process,
                    const std::string &Thread);

} // namespace tally::page

#endif
