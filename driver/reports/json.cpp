// The report as JSON. Its keys keep their names and meanings for good; docs/reports.md lists them.

#include "driver/analysis/intervals.h"
#include "driver/analysis/notes.h"
#include "driver/render/metrics.h"
#include "driver/reports/events/events.h"
#include "driver/reports/memory/heap.h"
#include "driver/reports/memory/memory.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/regions/regions.h"
#include "driver/reports/report.h"

#include "llvm/Support/JSON.h"

#include <numeric>

namespace tally::reports {
namespace {

using llvm::StringRef;

class JsonWriter {
public:
  JsonWriter(const Report &Subject, llvm::raw_ostream &Out)
      : Subject(Subject), Code(Subject.Whole.Code), Json(Out, /*IndentSize=*/1) {}

  void write() {
    Json.object([&] {
      Json.attribute("partial", analysis::isPartial(Subject.Whole));
      texts("notes", analysis::notesOn(Subject.Whole));
      Json.attribute("older_runs", uint64_t{Subject.Whole.OlderRuns});
      Json.attribute("net", Subject.Whole.IsNet);
      objects("processes", Subject.Whole.Processes, [&](const auto &One) { process(One); });
      functions(Subject.AllThreads);
      writeGroupAndValueKeys(Subject, Subject.AllThreads, Json);
      writeRegionFaultsKey(Subject, Json);
      writeJobKey(Subject, Json);
      threads();
      sites();
      kinds(analysis::sumKinds(Subject.AllThreads));
      viewOf(Subject.AllThreads);
      memory();
      writeEventKeys(Subject, Json);
      Json.attributeObject("mpi", [&] { writeMpiKeys(Subject, Json); });
    });
  }

private:
  void text(StringRef Key, StringRef Value) { Json.attribute(Key, validUtf8(Value)); }

  /// For a string of the catalog.
  std::string rationed(StringRef Value) { return validUtf8(Subject.Names.ration(Value)); }
  void name(StringRef Key, StringRef Value) { Json.attribute(Key, rationed(Value)); }

  void texts(StringRef Key, llvm::ArrayRef<std::string> Values) {
    Json.attributeArray(Key, [&] {
      for (const std::string &Value : Values)
        Json.value(validUtf8(Value));
    });
  }

  template <typename Number> void numberIf(bool IsKnown, StringRef Key, Number Value) {
    Json.attribute(Key, IsKnown ? llvm::json::Value(Value) : nullptr);
  }

  template <typename Range, typename Writer>
  void objects(StringRef Key, const Range &Items, Writer WriteKeys) {
    Json.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        Json.object([&] { WriteKeys(Item); });
    });
  }

  void process(const model::Process &One) {
    Json.attribute("pid", One.Pid);
    numberIf(One.Rank >= 0, "rank", One.Rank);
    text("command", commandOf(One));
    texts("arguments", One.Arguments);
    text("executable", One.Executable);
    text("host", One.Host);
    text("profile", One.File);
    Json.attribute("start_unix_ns", One.StartUnixNs);
    Json.attribute("wall_ns", One.WallNs);
    Json.attribute("paused_ns", One.PausedNs);
    uint64_t OverheadNs = 0;
    for (const model::Thread &Thread : One.Threads)
      OverheadNs += analysis::overheadNsOf(&Thread);
    Json.attribute("overhead_ns", OverheadNs);
    Json.attribute("timing", keywordOf(One.Mode));
    Json.attribute("clock", One.UsedCycleCounter ? "cycles" : "monotonic");
    Json.attribute("paths_cut", (One.Flags & layout::PathsWereCut) != 0);
    Json.attribute("ended", keywordOf(One.Ended));
    numberIf(One.Ended == model::Ending::Signal, "signal", One.Signal);
    Json.attribute("immediate_exit", One.ExitedAtOnce);
    writeMetricKeys(Json, One.Metrics);
    if (!analysis::isWhole(One.Covers))
      Json.attributeObject("interval", [&] {
        for (auto [Key, Name] : {std::pair("from", &One.Covers.From), {"to", &One.Covers.To}})
          Json.attribute(Key, Name->empty() ? llvm::json::Value(nullptr) : validUtf8(*Name));
        Json.attribute("after_reset", One.Covers.IsAfterReset);
        Json.attribute("start_ns", One.Covers.FromNs);
      });
    writeAboutKey(One, Json);
  }

  void identity(model::FunctionId Id) {
    const model::Function &Fn = Code.function(Id);
    name("symbol", Fn.Symbol);
    name("name", Subject.Names.full(Id));
    name("file", Fn.File);
    Json.attribute("line", Fn.Line);
    Json.attribute("native", Fn.IsNative);
    name("library", Fn.Library);
    writeMembershipKeys(Subject, Id, Json);
  }

  void times(const model::Figures &Sum) {
    Json.attribute("self_ns", Sum.SelfNs);
    Json.attribute("total_ns", Sum.TotalNs);
    Json.attribute("estimated", Sum.SelfIsEstimated || Sum.TotalIsEstimated);
    Json.attribute("total_estimated", Sum.TotalIsEstimated);
    Json.attribute("samples", Sum.SelfSamples);
    writeMetricKeys(Json, Subject, Sum);
  }

  void figures(const model::Figures &Sum) {
    Json.attribute("calls", Sum.Calls);
    Json.attribute("child_calls", Sum.ChildCalls);
    times(Sum);
    Json.attribute("overhead_ns", Sum.OverheadNs);
    numberIf(Sum.AllTimed && Sum.ShortestNs != 0, "shortest_ns", Sum.ShortestNs);
    numberIf(Sum.AllTimed && Sum.LongestNs != 0, "longest_ns", Sum.LongestNs);
    if (HasHeap)
      writeHeapKeys(Json, Sum.Heap);
  }

  void kinds(const analysis::KindCounts &Counts) {
    Json.attributeObject("call_kinds", [&] {
      for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
        Json.attribute(CallKindNames[Kind], Counts[Kind]);
    });
  }

  void functions(analysis::Threads Scope) {
    objects("functions", Subject.Select.functions(Scope).Rows,
            [&](const analysis::FunctionRow &Row) {
              identity(Row.Fn);
              figures(Row.Sum);
              if (Subject.Options.Shows == View::Kinds)
                kinds(Row.Made);
            });
  }

  void thread(const model::Thread &One) {
    Json.attribute("pid", One.Pid);
    Json.attribute("tid", One.Tid);
    Json.attribute("index", One.Index);
    text("name", One.Name);
    Json.attribute("members", One.Members);
    Json.attribute("wall_ns", One.WallNs);
    Json.attribute("overhead_ns", analysis::overheadNsOf(&One));
    Json.attributeArray("last_seen", [&] {
      if (!One.HasEnded)
        for (model::FunctionId Fn : model::lastSeenIn(One))
          Json.value(rationed(Code.function(Fn).Symbol));
    });
    functions(&One);
    if (Subject.Options.PerThread)
      writeGroupAndValueKeys(Subject, &One, Json);
    if (Subject.Options.PerThread)
      viewOf(&One);
  }

  void threads() {
    Json.attributeArray("threads", [&] {
      analysis::forEachThread(Subject.Whole, [&](const auto &Process, const model::Thread &One) {
        Json.object([&] {
          thread(One);
          numberIf(Process.Rank >= 0, "rank", Process.Rank);
        });
      });
    });
  }

  void target(const analysis::SiteRow &Row, const analysis::Target &To) {
    name("caller", Code.function(Row.Caller).Symbol);
    name("callee", Code.function(To.Fn).Symbol);
    Json.attribute("calls", To.Calls);
    if (Row.Kind == CallKind::Callback)
      return;
    const model::Site &From = Code.site(Row.From);
    Json.attribute("kind", nameOf(Row.Kind));
    name("file", From.File);
    Json.attribute("line", From.Line);
    Json.attribute("column", From.Column);
    Json.attribute("site", Row.From);
    Json.attribute("targets", uint64_t{Row.Targets.size()});
  }

  void targets(StringRef Key, std::vector<analysis::SiteRow> Rows) {
    analysis::Shown<analysis::SiteRow> Sites = Subject.Select.sites(std::move(Rows));
    Json.attributeArray(Key, [&] {
      for (const analysis::SiteRow &Row : Sites.Rows)
        for (const analysis::Target &To : Row.Targets)
          Json.object([&] { target(Row, To); });
    });
  }

  void sites() {
    targets("sites", analysis::sumSites(Subject.AllThreads));
    targets("callbacks", analysis::sumCallbacks(Subject.AllThreads));
  }

  void paths(analysis::Threads Scope) {
    uint32_t Id = 0;
    objects("paths", Subject.Select.tree(Scope).Rows, [&](const analysis::TreeRow &Row) {
      Json.attribute("id", Id++);
      numberIf(Row.Depth != 0, "parent", Row.Node.Parent);
      identity(Row.Node.Fn);
      figures(Row.Node.Own);
      Json.attribute("recursive", Row.Node.IsRecursive);
      Json.attribute("cut", Row.Node.IsCut);
    });
  }

  void neighbours(StringRef Key, const std::vector<analysis::Neighbour> &Rows) {
    objects(Key, Subject.Select.neighbours(Rows).Rows, [&](const analysis::Neighbour &Row) {
      identity(Row.Fn);
      Json.attribute("kinds", llvm::json::Array(kindNames(Row.Kinds)));
      Json.attribute("calls", Row.Sum.Calls);
      Json.attribute("recursive", Row.IsRecursive);
      times(Row.Sum);
    });
  }

  /// The keys that only one view has.
  void viewOf(analysis::Threads Scope) {
    if (Subject.Options.Shows == View::Tree)
      paths(Scope);
    if (Subject.Options.Shows == View::Function)
      objects("selected", analysis::sumNeighbours(Scope, Subject.Centres),
              [&](const analysis::Neighbourhood &Around) {
                identity(Around.Centre.Fn);
                figures(Around.Centre.Sum);
                neighbours("callers", Around.Callers);
                neighbours("callees", Around.Callees);
              });
  }

  void toolMemory() {
    std::array<uint64_t, layout::PartCount> Parts = {};
    uint64_t Unused = 0;
    for (const model::Process &One : Subject.Whole.Processes) {
      for (size_t Part = 0; Part < Parts.size(); ++Part)
        Parts[Part] += One.ToolBytes[Part];
      Unused += One.UnusedToolBytes;
    }
    Json.attribute("total_bytes", std::accumulate(Parts.begin(), Parts.end(), Unused));
    Json.attributeObject("parts", [&] {
      for (size_t Part = 0; Part < Parts.size(); ++Part)
        Json.attribute(layout::PartNames[Part], Parts[Part]);
      Json.attribute(layout::UnusedPartName, Unused);
    });
  }

  void memory() {
    Json.attributeObject("memory", [&] {
      Json.attributeObject("tool", [&] { toolMemory(); });
      writeMemoryKeys(Subject, Json);
      Json.attributeObject("heap", [&] { writeHeapTotals(Json, Subject); });
    });
  }

  const Report &Subject;
  const model::Catalog &Code;
  llvm::json::OStream Json;
  bool HasHeap = analysis::hasHeapFigures(Subject.Whole);
};

} // namespace

void writeJson(const Report &Subject, llvm::raw_ostream &Out) {
  JsonWriter(Subject, Out).write();
  Out << '\n';
}

} // namespace tally::reports
