// The HTML export: the template that the build put together, with a profile's data in it.

#include "driver/exports/formats.h"
#include "driver/page/data.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::page {
/// Made by cmake/embed_page.cmake. Empty if D3 was not found.
extern const std::string_view Template;
} // namespace tally::page

namespace tally::exports {
namespace {

std::string dataOf(const Export &Source) {
  // These shape the prose that comes from the text report. The browser wraps its lines.
  render::ReportOptions Options;
  Options.Width = std::numeric_limits<uint32_t>::max();
  render::Report Subject(Source.Whole, Options, Source.Names, {}, Source.ReadAgain);

  std::string Text;
  llvm::raw_string_ostream Out(Text);
  render::JsonWriter Json(Subject, Out, /*Indent=*/0);
  Json.object([&] {
    page::writeRun(Json);
    page::writeEndings(Json);
    page::writeCalls(Json);
    page::writeGroupsAndValues(Json);
    page::writeLanes(Json);
    page::writeMpi(Json);
    page::writeMemory(Json);
    page::writeEvents(Json);
  });
  return Text;
}

} // namespace

llvm::Error writeHtml(const Export &Subject, llvm::raw_ostream &Out) {
  if (page::Template.empty())
    return fail("this tally cannot write a page: it was built without D3",
                "install the modules that docs/page.md lists, and build it again");
  auto [Before, After] = llvm::StringRef(page::Template).split("@profile@");
  Out << Before;
  // Only a < can end a script element or change how it is parsed, and JSON has it only in strings.
  std::string Data = dataOf(Subject);
  llvm::interleave(llvm::split(Data, "<"), Out, "\\u003c");
  Out << After;
  return llvm::Error::success();
}

} // namespace tally::exports
