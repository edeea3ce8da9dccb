// The flight recorder's last events, and the signal that came after them.

#include "driver/analysis/events.h"
#include "driver/page/data.h"
#include "driver/reports/processes/processes.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::page {
namespace {

using analysis::EventRow;
using ThreadKey = std::pair<const model::Process *, int32_t>;

/// The newest events, and the last few of each thread, which busier threads must not push out.
std::vector<EventRow> newestOf(llvm::ArrayRef<EventRow> All) {
  constexpr size_t MostOfAll = 10'000;
  constexpr size_t LastOfEach = 100;
  std::map<ThreadKey, size_t> Later;
  for (const EventRow &Row : All)
    Later[{Row.Of, Row.What->Tid}] = 0;
  size_t OfEach = std::clamp<size_t>(MostOfAll / std::max<size_t>(Later.size(), 1), 1, LastOfEach);
  std::vector<EventRow> Kept;
  for (const EventRow &Row : llvm::reverse(All))
    if (Later[{Row.Of, Row.What->Tid}]++ < OfEach || Kept.size() < MostOfAll)
      Kept.push_back(Row);
  std::reverse(Kept.begin(), Kept.end());
  return Kept;
}

struct Line {
  uint64_t TimeNs = 0;
  ThreadKey Of;
  const model::Event *What = nullptr; // null for the signal that ended the process
};

std::vector<Line> withSignals(const model::Profile &Whole, llvm::ArrayRef<EventRow> Events) {
  std::vector<Line> Lines;
  for (const EventRow &Row : Events)
    Lines.push_back({Row.TimeNs, {Row.Of, Row.What->Tid}, Row.What});
  uint64_t FirstNs = analysis::firstUnixNsOf(Whole);
  for (const model::Process &One : Whole.Processes) {
    if (One.Ended != model::Ending::Signal || One.Events.Kept.empty() || !One.Covers.To.empty())
      continue;
    auto Crashed = llvm::find_if(One.Threads, [](const auto &Each) { return Each.HasCrashed; });
    // Other threads run on while the crash is recorded, so the signal is put after them all.
    uint64_t EndNs = One.Covers.FromNs + One.WallNs;
    for (const model::Event &Event : One.Events.Kept)
      EndNs = std::max(EndNs, Event.TimeNs);
    Lines.push_back({One.StartUnixNs - FirstNs + EndNs,
                     {&One, Crashed != One.Threads.end() ? Crashed->Tid : One.Pid}});
  }
  llvm::stable_sort(Lines, [](const Line &A, const Line &B) { return A.TimeNs < B.TimeNs; });
  return Lines;
}

std::string threadLabelOf(const model::Profile &Whole, ThreadKey Key) {
  const model::Process &Process = *Key.first;
  auto Found = llvm::find_if(Process.Threads, [&](auto &One) { return One.Tid == Key.second; });
  return labelOf(Whole, Process,
                 Found != Process.Threads.end() ? render::labelOf(*Found)
                                                : "thread " + std::to_string(Key.second));
}

std::string textOf(const Report &Subject, const Line &One) {
  if (!One.What)
    return One.Of.first ? "The process " + reports::howItEnded(*One.Of.first) : "";
  return One.What->Fn != model::Unprobed ? Subject.briefName(One.What->Fn).str() : One.What->Text;
}

} // namespace

void writeEvents(JsonWriter &Json) {
  const model::Profile &Whole = Json.Subject.Whole;
  std::vector<EventRow> All = analysis::selectEvents(Whole, {}, Json.Subject.Names).Rows;
  std::vector<EventRow> Kept = newestOf(All);
  Json.put("earlier_events", All.size() - Kept.size() + analysis::countOverwrittenEvents(Whole));

  std::vector<Line> Lines = withSignals(Whole, Kept);
  std::map<ThreadKey, size_t> Threads;
  for (const Line &One : Lines)
    Threads[One.Of] = 0;
  std::vector<std::string> Labels;
  for (auto &[Key, Number] : Threads) {
    Number = Labels.size();
    Labels.push_back(printable(threadLabelOf(Whole, Key)));
  }
  Json.putSentences("event_threads", Labels);
  putColumns(Json, "events", Lines, [&](Columns &Out, const Line &One) {
    const model::Event &What = One.What ? *One.What : analysis::NoEvent;
    Out.put({{"time_ns", One.TimeNs},
             {"thread", Threads[One.Of]},
             {"tid", One.Of.second},
             {"depth", What.Depth},
             {"duration_ns", What.DurationNs},
             {"kind", One.What ? render::keywordOf(What.Kind) : "signal"},
             {"text", textOf(Out.Subject, One)}});
  });
}

} // namespace tally::page
