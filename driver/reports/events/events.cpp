// See events.h.

#include "driver/reports/events/events.h"

#include "rt/events/wording.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

namespace tally::reports {
namespace {

using analysis::EventRow;

std::string seconds(uint64_t Ns) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  wording::writeSeconds(Out, Ns);
  return Text;
}

/// Unlike a name in a table, a log line is never shortened.
std::string lineOf(Printer &Out, const model::Event &One) {
  llvm::StringRef Text = layout::isOfCall(One.Kind) ? Out.nameOf(One.Fn) : One.Text;
  std::string Line = std::string(wording::indentOf(One.Depth), ' ') + wording::signOf(One.Kind) +
                     printable(Out.subject().Names.ration(Text));
  if (layout::closesSpan(One.Kind))
    Line += " (" + duration(static_cast<double>(One.DurationNs)) + ")";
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
    Write(seconds(Row.TimeNs), std::to_string(Row.Of->Pid), std::to_string(Row.What->Tid),
          lineOf(Out, *Row.What), Tone::Plain);
}

} // namespace

analysis::Shown<EventRow> selectEvents(const Report &Subject) {
  const analysis::Query &Wanted = Subject.Options.Rows;
  std::vector<EventRow> Rows = analysis::mergeEvents(Subject.Whole);
  if (!Wanted.Filters.empty() || !Wanted.Excludes.empty())
    llvm::erase_if(Rows, [&](const EventRow &Row) {
      llvm::StringRef Text = analysis::textOf(*Row.What, Subject.Names);
      auto IsIn = [&](const std::string &Word) { return Text.contains_insensitive(Word); };
      return llvm::any_of(Wanted.Excludes, IsIn) ||
             (!Wanted.Filters.empty() && llvm::none_of(Wanted.Filters, IsIn));
    });
  size_t Omitted = Wanted.Top != 0 && Rows.size() > Wanted.Top ? Rows.size() - Wanted.Top : 0;
  Rows.erase(Rows.begin(), Rows.begin() + static_cast<ptrdiff_t>(Omitted));
  if (Subject.Options.GroupsEvents)
    llvm::stable_sort(Rows, [](const EventRow &A, const EventRow &B) {
      return std::tie(A.Of, A.What->Tid) < std::tie(B.Of, B.What->Tid);
    });
  return {std::move(Rows), Omitted};
}

void writeEvents(Printer &Out) {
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

void writeEventKeys(const Report &Subject, llvm::json::OStream &Json) {
  Json.attribute("events_overwritten", analysis::countOverwrittenEvents(Subject.Whole));
  Json.attributeArray("events", [&] {
    for (const EventRow &Row : selectEvents(Subject).Rows)
      Json.object([&] {
        const model::Event &One = *Row.What;
        Json.attribute("time_ns", Row.TimeNs);
        Json.attribute("pid", Row.Of->Pid);
        Json.attribute("tid", One.Tid);
        Json.attribute("depth", One.Depth);
        Json.attribute("kind", layout::EventKindNames[static_cast<size_t>(One.Kind)]);
        Json.attribute("text", validUtf8(analysis::textOf(One, Subject.Names)));
        if (layout::closesSpan(One.Kind))
          Json.attribute("duration_ns", One.DurationNs);
      });
  });
}

} // namespace tally::reports
