// The flight recorder's events as trace-event JSON, for Perfetto's timeline.

#include "driver/analysis/events.h"
#include "driver/exports/formats.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

#include "llvm/Support/JSON.h"

#include <map>

namespace tally::exports {
namespace {

using layout::EventKind;

/// A mark, a call, or a log line, which takes no time.
struct Span {
  const model::Event *What;
  uint64_t StartNs;
  uint64_t EndNs;
  const char *Lacks = nullptr;
};

/// Pairs beginnings with ends, and returns outer spans first. A span whose beginning was
/// overwritten starts at the thread's oldest event, and one that is still open lasts until EndNs.
std::vector<Span> pairUp(llvm::ArrayRef<const model::Event *> OfThread, uint64_t EndNs) {
  std::vector<Span> Beheaded;
  std::vector<Span> Spans;
  std::vector<size_t> OpenMarks;
  std::vector<size_t> OpenCalls;
  EndNs = std::max(EndNs, OfThread.back()->TimeNs);
  for (const model::Event *One : OfThread) {
    std::vector<size_t> &Open = layout::isOfCall(One->Kind) ? OpenCalls : OpenMarks;
    if (One->Kind == EventKind::Log) {
      Spans.push_back({One, One->TimeNs, One->TimeNs});
    } else if (layout::opensSpan(One->Kind)) {
      Open.push_back(Spans.size());
      Spans.push_back({One, One->TimeNs, EndNs, "end"});
    } else if (Open.empty()) {
      Beheaded.push_back({One, OfThread.front()->TimeNs, One->TimeNs, "beginning"});
    } else {
      Spans[Open.back()].EndNs = One->TimeNs;
      Spans[Open.back()].Lacks = nullptr;
      Open.pop_back();
    }
  }
  Spans.insert(Spans.begin(), Beheaded.rbegin(), Beheaded.rend());
  return Spans;
}

/// A region can outlast the mark that it began in, but a timeline has no way to show that.
void nest(std::vector<Span> &Spans) {
  std::vector<uint64_t> Ends;
  for (Span &One : Spans) {
    while (!Ends.empty() && Ends.back() <= One.StartNs)
      Ends.pop_back();
    One.EndNs = std::min(One.EndNs, Ends.empty() ? UINT64_MAX : Ends.back());
    Ends.push_back(One.EndNs);
  }
}

class TraceWriter {
public:
  TraceWriter(const Export &Subject, llvm::raw_ostream &Out) : Subject(Subject), Json(Out) {}

  void write() {
    Json.object([&] {
      Json.attribute("displayTimeUnit", "ns");
      Json.attributeArray("traceEvents", [&] {
        for (const model::Process &One : Subject.Whole.Processes)
          if (!One.Events.Kept.empty())
            process(One);
      });
    });
  }

private:
  template <typename Writer>
  void event(llvm::StringRef Phase, llvm::StringRef Name, int32_t Tid, Writer WriteRest) {
    Json.object([&] {
      Json.attribute("ph", Phase);
      Json.attribute("name", validUtf8(Name));
      Json.attribute("pid", Pid);
      Json.attribute("tid", Tid);
      WriteRest();
    });
  }

  void label(llvm::StringRef What, int32_t Tid, llvm::StringRef Name) {
    event("M", What, Tid,
          [&] { Json.attribute("args", llvm::json::Object{{"name", validUtf8(Name)}}); });
  }

  void microseconds(llvm::StringRef Key, uint64_t Ns) {
    Json.attributeBegin(Key);
    Json.rawValue([&](llvm::raw_ostream &Out) { wording::writeScaled(Out, Ns, 1000); });
    Json.attributeEnd();
  }

  void span(const Span &One, uint64_t OffsetNs) {
    bool IsLog = One.What->Kind == EventKind::Log;
    event(IsLog ? "i" : "X", analysis::textOf(*One.What, Subject.Names), One.What->Tid, [&] {
      microseconds("ts", OffsetNs + One.StartNs);
      if (IsLog) {
        Json.attribute("cat", "log");
        return Json.attribute("s", "t");
      }
      Json.attribute("cat", layout::isOfCall(One.What->Kind) ? "call" : "mark");
      microseconds("dur", One.EndNs - One.StartNs);
      if (One.Lacks)
        Json.attribute("args", llvm::json::Object{{"lacks", One.Lacks}});
    });
  }

  void process(const model::Process &One) {
    // Ranks on different hosts, and a program and the one that it execs, can have the same pid.
    constexpr int64_t PidLimit = 10'000'000;
    Pid = One.Pid + (PidLimit * TimesSeen[One.Pid]++);
    std::string Rank = One.Rank >= 0 ? "rank " + std::to_string(One.Rank) + ": " : "";
    label("process_name", 0, Rank + render::commandOf(One));
    for (const model::Thread &Thread : One.Threads)
      label("thread_name", Thread.Tid, Thread.Name);

    std::map<int32_t, std::vector<const model::Event *>> ByThread;
    for (const model::Event &Event : One.Events.Kept)
      ByThread[Event.Tid].push_back(&Event);
    for (const auto &[Tid, Events] : ByThread) {
      std::vector<Span> Spans = pairUp(Events, One.WallNs);
      nest(Spans);
      for (const Span &Each : Spans)
        span(Each, One.StartUnixNs - FirstNs);
    }
  }

  const Export &Subject;
  llvm::json::OStream Json;
  std::map<int32_t, int64_t> TimesSeen;
  uint64_t FirstNs = analysis::firstUnixNsOf(Subject.Whole);
  int64_t Pid = 0;
};

} // namespace

llvm::Error writePerfetto(const Export &Subject, llvm::raw_ostream &Out) {
  if (llvm::all_of(Subject.Whole.Processes,
                   [](const auto &One) { return One.Events.Kept.empty(); }))
    return fail("the profile has no events to put on a timeline",
                "run the program with TALLY_TRACE=1, or log some with TALLY_LOG");
  TraceWriter(Subject, Out).write();
  Out << '\n';
  return llvm::Error::success();
}

} // namespace tally::exports
