// The HTML export: the template that the build put together, with a profile's data in it.

#include "driver/analysis/heap_lines.h"
#include "driver/page/data.h"
#include "driver/page/page.h"
#include "driver/reports/findings/findings.h"
#include "driver/reports/scale/scale.h"
#include "driver/reports/views.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::page {

/// Made by cmake/embed_page.cmake. Empty if D3 was not found.
extern const std::string_view Template;

namespace {

/// The parts that the page shows as the JSON report has them.
void writeReported(const exports::Export &Source, llvm::raw_ostream &Out) {
  constexpr size_t MostRows = 500;
  render::ReportOptions Options;
  Options.Rows.Top = MostRows;
  Report Subject(Source.Whole, Options, Source.Names, Options.Rows, Source.ReadAgain);
  JsonWriter Json(Subject, Out, /*Indent=*/0);
  Json.object([&] {
    reports::putFindings(Json);
    reports::putJob(Json);
    Json.attributeObject("mpi", [&] { reports::putOperationsAndSites(Json); });
    reports::writeOpenMpJson(Json, Subject.AllThreads);
    Json.putRows("heap_lines",
                 Options.Rows.keepTop(reports::selectHeapLines(Subject, Subject.AllThreads)).Rows,
                 reports::putHeapLine);
    reports::putLatencies(Json);
    reports::putLocks(Json);
    reports::putIo(Json);
  });
}

std::string dataOf(const exports::Export &Source, PutKeys PutMore) {
  render::ReportOptions Options;
  Report Subject(Source.Whole, Options, Source.Names, {}, Source.ReadAgain);
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  JsonWriter Json(Subject, Out, /*Indent=*/0);
  Json.object([&] {
    writeRun(Json);
    writeEndings(Json);
    writeCalls(Json);
    writeSource(Json, Source.WithSource);
    writeGroupsAndValues(Json);
    writeLanes(Json);
    writeMpi(Json);
    writeMemory(Json);
    writeEvents(Json);
    putEmbedded(Json, "reported", [&](auto &Stream) { writeReported(Source, Stream); });
    PutMore(Json);
  });
  return Text;
}

} // namespace

void putEmbedded(JsonWriter &Json, llvm::StringRef Key,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write) {
  Json.attributeBegin(Key);
  Json.rawValue(Write);
  Json.attributeEnd();
}

llvm::Error writePage(const exports::Export &Subject, llvm::raw_ostream &Out, PutKeys PutMore) {
  if (Template.empty())
    return fail("this tally cannot write a page: it was built without D3",
                "install the modules that docs/page.md lists, and build it again");
  auto [Before, After] = llvm::StringRef(Template).split("@profile@");
  Out << Before;
  // Only a < can end a script element or change how it is parsed, and JSON has it only in strings.
  std::string Data = dataOf(Subject, PutMore);
  llvm::interleave(llvm::split(Data, "<"), Out, "\\u003c");
  Out << After;
  return llvm::Error::success();
}

llvm::Error writeScalePage(const reports::Scale &Subject, llvm::raw_ostream &Out) {
  const Report &Largest = *Subject.Subjects.back();
  return writePage({Largest.Whole, Largest.Names, Largest.ReadAgain}, Out, [&](JsonWriter &Json) {
    putEmbedded(Json, "scaling", [&](auto &Stream) { reports::writeScaleJson(Subject, Stream); });
  });
}

} // namespace tally::page

llvm::Error tally::exports::writeHtml(const Export &Subject, llvm::raw_ostream &Out) {
  return page::writePage(Subject, Out, [](render::JsonWriter & /*Json*/) {});
}
