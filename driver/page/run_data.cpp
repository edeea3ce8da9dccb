// What ran, how it ended, and its last events.

#include "driver/analysis/about.h"
#include "driver/analysis/events.h"
#include "driver/analysis/notes.h"
#include "driver/page/data.h"
#include "driver/render/wording.h"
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

void writeSettings(const Report &Subject, OStream &Json) {
  auto ValuesOf = [](const analysis::Setting &One) {
    llvm::json::Array Lines(reports::variantLines(One, /*ShowsAll=*/false));
    if (size_t Omitted = One.Variants.size() - Lines.size())
      Lines.push_back("... and " + counted(Omitted, "more value"));
    return Lines;
  };
  std::vector<analysis::Setting> Settings = analysis::settingsOf(Subject.Whole);
  Columns(Json, "settings", Settings)
      .add("name", &analysis::Setting::Name)
      .add("values", ValuesOf)
      .add("differs", &analysis::Setting::Differs);
}

} // namespace

std::string labelOf(const model::Process &Process) {
  return Process.Rank >= 0 ? "rank " + std::to_string(Process.Rank)
                           : "pid " + std::to_string(Process.Pid);
}

void writeRun(const Report &Subject, OStream &Json) {
  const model::Profile &Whole = Subject.Whole;
  uint64_t LongestNs = 0;
  for (const model::Process &Process : Whole.Processes)
    LongestNs = std::max(LongestNs, Process.WallNs);
  uint64_t Threads = 0;
  for (const model::Thread *Thread : Subject.AllThreads)
    Threads += Thread->Members;

  Json.attribute("command", printable(render::commandOf(Whole.Processes.front())));
  Json.attribute("processes", uint64_t{Whole.Processes.size()});
  Json.attribute("threads", Threads);
  Json.attribute("longest_ns", LongestNs);
  Json.attribute("wall_ns", analysis::wallNsOf(Subject.AllThreads));
  Json.attribute("heading", textOf(Subject, reports::writeHeading));
  Json.attribute("last_seen", textOf(Subject, writeStuck));
  Json.attributeArray("notes", [&] {
    for (const std::string &Note : analysis::notesOn(Whole))
      Json.value(printable(Note));
  });
  writeSettings(Subject, Json);
}

void writeEvents(const Report &Subject, OStream &Json) {
  constexpr size_t MostEvents = 10'000;
  using analysis::EventRow;
  std::vector<EventRow> Rows = analysis::mergeEvents(Subject.Whole);
  size_t Omitted = Rows.size() - std::min(Rows.size(), MostEvents);
  Rows.erase(Rows.begin(), Rows.begin() + static_cast<ptrdiff_t>(Omitted));
  Json.attribute("earlier_events", Omitted + analysis::countOverwrittenEvents(Subject.Whole));
  auto TextOf = [&](const EventRow &Row) {
    bool IsCall = Row.What->Fn != model::Unprobed;
    return IsCall ? Subject.Names.ration(Subject.Names.brief(Row.What->Fn))
                  : llvm::StringRef(Row.What->Text);
  };
  auto KindOf = [](const EventRow &Row) {
    return layout::EventKindNames[static_cast<size_t>(Row.What->Kind)];
  };
  Columns(Json, "events", Rows)
      .add("time_ns", &EventRow::TimeNs)
      .add("process", [](const EventRow &Row) { return labelOf(*Row.Of); })
      .add("tid", [](const EventRow &Row) { return Row.What->Tid; })
      .add("depth", [](const EventRow &Row) { return Row.What->Depth; })
      .add("duration_ns", [](const EventRow &Row) { return Row.What->DurationNs; })
      .add("kind", KindOf)
      .add("text", TextOf);
}

} // namespace tally::page
