// See events.h.

#include "driver/reports/events/events.h"

#include "driver/analysis/events.h"
#include "rt/format/event_wording.h"

#include "llvm/Support/Format.h"

namespace tally::reports {
namespace {

using analysis::EventRow;

/// Unlike a name in a table, a log line is never shortened.
std::string lineOf(Printer &Out, const model::Event &One) {
  llvm::StringRef Text = layout::isOfCall(One.Kind) ? Out.nameOf(One.Fn) : One.Text;
  std::string Line = std::string(wording::indentOf(One.Depth), ' ') + wording::signOf(One.Kind) +
                     printable(Out.subject().Names.ration(Text));
  if (layout::closesSpan(One.Kind))
    Line += " (" + timeText(One.DurationNs) + ")";
  return Line;
}

void writeLines(Printer &Out, llvm::ArrayRef<EventRow> Rows) {
  constexpr unsigned TimeWidth = 12;
  constexpr unsigned IdWidth = 9;
  bool ShowsPids = Out.subject().Whole.Processes.size() > 1;
  auto Write = [&](const std::string &Time, const std::string &Pid, const std::string &Tid,
                   const std::string &Line, Tone Style) {
    std::string Text;
    llvm::raw_string_ostream(Text)
        << llvm::right_justify(Time, TimeWidth)
        << llvm::right_justify(ShowsPids ? Pid : "", ShowsPids ? IdWidth : 0)
        << llvm::right_justify(Tid, IdWidth) << "  " << Line;
    Out.line(Text, Style);
  };
  Write("seconds", "pid", "tid", "event", Tone::Strong);
  for (const EventRow &Row : Rows)
    Write(textFrom([&](auto &Stream) { wording::writeSeconds(Stream, Row.TimeNs); }),
          std::to_string(Row.Of->Pid), std::to_string(Row.What->Tid), lineOf(Out, *Row.What),
          Tone::Plain);
}

analysis::Shown<EventRow> selectEvents(const Report &Subject) {
  auto Events = analysis::selectEvents(Subject.Whole, Subject.Options.Rows, Subject.Names);
  if (Subject.Options.GroupsEvents)
    llvm::stable_sort(Events.Rows, [](const EventRow &A, const EventRow &B) {
      return std::tie(A.Of, A.What->Tid) < std::tie(B.Of, B.What->Tid);
    });
  return Events;
}

void putEvent(FieldWriter &Out, const EventRow &Row) {
  const model::Event &One = *Row.What;
  Out.put({{"time_ns", Row.TimeNs},
           {"pid", Row.Of->Pid},
           {"tid", One.Tid},
           {"depth", One.Depth},
           {"kind", keywordOf(One.Kind)},
           {"text", analysis::textOf(One, Out.Subject.Names)},
           {"duration_ns", One.DurationNs, layout::closesSpan(One.Kind)}});
}

} // namespace

void writeEvents(Printer &Out, analysis::Threads /*Scope*/) {
  const model::Profile &Whole = Out.subject().Whole;
  size_t Kept = 0;
  for (const model::Process &One : Whole.Processes)
    Kept += One.Events.Kept.size();
  if (Kept == 0)
    return Out.prose("No events were recorded. Log some with TALLY_LOG, or run the program with "
                     "TALLY_TRACE=1 to record its calls.");
  uint64_t Overwritten = analysis::countOverwrittenEvents(Whole);
  Out.prose(counted(Kept, "event") + " kept, " + grouped(Overwritten) + " overwritten" +
            (Overwritten != 0 ? " (raise TALLY_EVENTS to keep more)" : ""));
  analysis::Shown<EventRow> Events = selectEvents(Out.subject());
  if (Events.Omitted != 0)
    Out.prose("... after " + counted(Events.Omitted, "earlier event") + " (--top all)",
              Tone::Faint);
  if (Events.Rows.empty())
    return Out.prose("None matches.");
  writeLines(Out, Events.Rows);
}

void writeEventsCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  Out.putRows(selectEvents(Out.Subject).Rows, putEvent);
}

void putEvents(JsonWriter &Json) {
  Json.put("events_overwritten", analysis::countOverwrittenEvents(Json.Subject.Whole));
  Json.putRows("events", selectEvents(Json.Subject).Rows, putEvent);
}

} // namespace tally::reports
