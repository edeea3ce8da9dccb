// What ran, how it ended, and its last events.

#include "driver/analysis/events.h"
#include "driver/analysis/notes.h"
#include "driver/page/data.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/ranks/ranks.h"

namespace tally::page {
namespace {

/// A part of the text report.
std::string textOf(const Report &Subject, void (*Write)(render::Printer &)) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  render::Printer Sheet(Subject, Out);
  Write(Sheet);
  return llvm::StringRef(Text).trim().str();
}

void writeStuck(render::Printer &Out) {
  reports::writeUnfinishedRanks(Out);
  reports::writeLastSeen(Out);
}

void putSetting(Columns &Out, const analysis::Setting &One) {
  llvm::json::Array Lines(reports::variantLines(One, /*ShowsAll=*/false));
  if (size_t Omitted = One.Variants.size() - Lines.size())
    Lines.push_back("... and " + counted(Omitted, "more value"));
  Out.put("name", One.Name);
  Out.putJson("values", std::move(Lines));
  Out.put("differs", One.Differs);
}

void putEvent(Columns &Out, const analysis::EventRow &Row) {
  const model::Event &One = *Row.What;
  Out.put({{"time_ns", Row.TimeNs},
           {"process", labelOf(*Row.Of)},
           {"tid", One.Tid},
           {"depth", One.Depth},
           {"duration_ns", One.DurationNs},
           {"kind", render::keywordOf(One.Kind)},
           {"text", One.Fn != model::Unprobed ? Out.Subject.briefName(One.Fn)
                                              : llvm::StringRef(One.Text)}});
}

} // namespace

std::string labelOf(const model::Process &Process) {
  return Process.Rank >= 0 ? "rank " + std::to_string(Process.Rank)
                           : "pid " + std::to_string(Process.Pid);
}

void writeRun(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  const model::Profile &Whole = Subject.Whole;
  Json.put({{"command", printable(render::commandOf(Whole.Processes.front()))},
            {"processes", Whole.Processes.size()},
            {"threads", analysis::threadCountOf(Subject.AllThreads)},
            {"longest_ns", analysis::longestWallNsOf(Whole)},
            {"wall_ns", analysis::wallNsOf(Subject.AllThreads)},
            {"heading", textOf(Subject, reports::writeHeading)},
            {"last_seen", textOf(Subject, writeStuck)}});
  Json.putSentences("notes", llvm::to_vector(llvm::map_range(analysis::notesOn(Whole), printable)));
  putColumns(Json, "settings", analysis::settingsOf(Whole), putSetting);
}

void writeEvents(JsonWriter &Json) {
  analysis::Query Newest;
  Newest.Top = 10'000;
  auto [Rows, Omitted] = analysis::selectEvents(Json.Subject.Whole, Newest, Json.Subject.Names);
  Json.put("earlier_events", Omitted + analysis::countOverwrittenEvents(Json.Subject.Whole));
  putColumns(Json, "events", Rows, putEvent);
}

} // namespace tally::page
