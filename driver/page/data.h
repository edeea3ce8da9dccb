// The JSON that the page's scripts read. Its keys are private to this folder. It holds only parts
// of the JSON report, because the whole grows with threads times functions.

#ifndef TALLY_DRIVER_PAGE_DATA_H
#define TALLY_DRIVER_PAGE_DATA_H

#include "driver/exports/formats.h"
#include "driver/page/columns.h"
#include "driver/render/printer.h"

namespace tally::page {

using render::Report;

using PutKeys = llvm::function_ref<void(JsonWriter &)>;
/// PutMore adds to the keys of one run.
llvm::Error writePage(const exports::Export &Subject, llvm::raw_ostream &Out, PutKeys PutMore);
/// Write gives a whole JSON document, which becomes the key's value.
void putEmbedded(JsonWriter &Json, llvm::StringRef Key,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write);

// Each writes keys of the one top object.
void writeRun(JsonWriter &Json);
void writeEndings(JsonWriter &Json);
void writeCalls(JsonWriter &Json);
void writeSource(JsonWriter &Json, bool WithText);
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
