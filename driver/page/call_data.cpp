// The functions, the calls between them, and the call paths.

#include "driver/analysis/metrics.h"
#include "driver/analysis/regions.h"
#include "driver/page/data.h"
#include "driver/render/lookalikes.h"
#include "driver/render/wording.h"
#include "driver/reports/memory/heap.h"

namespace tally::page {
namespace {

using analysis::FunctionRow;
using llvm::StringRef;
using model::FunctionId;

/// Short names, with what tells apart those that would look the same.
llvm::DenseMap<FunctionId, std::string> labelsOf(const Report &Subject,
                                                 llvm::ArrayRef<FunctionRow> Rows) {
  model::Names &Names = Subject.Names;
  llvm::StringMap<std::vector<render::Identity>> ByName;
  for (const FunctionRow &Row : Rows)
    ByName[Names.brief(Row.Fn).take_front(model::LongNameBytes)].push_back(
        {Row.Fn, Names.ration(Names.full(Row.Fn)),
         Subject.Whole.Code.function(Row.Fn).fileOrLibrary()});
  llvm::DenseMap<FunctionId, std::string> Labels;
  for (const auto &Entry : ByName) {
    const std::vector<render::Identity> &Alike = Entry.getValue();
    for (const render::Identity &One : Alike)
      Labels[One.Id] = Entry.getKey().str();
    if (Alike.size() > 1)
      for (const auto &[One, Difference] : llvm::zip(Alike, render::differencesOf(Alike)))
        Labels[One.Id] += " {" + Difference + "}";
  }
  return Labels;
}

/// The columns of the heap and of the metrics, where the profile has them.
template <typename Row>
void addMeasures(const Report &Subject, Columns<Row> &Table, model::Figures Row::*Sum) {
  if (analysis::hasHeapFigures(Subject.Whole))
    for (const auto &Column : reports::HeapColumns)
      Table.add(Column.first, [&](const Row &One) { return (One.*Sum).Heap.*Column.second; });
  for (model::MetricId Id : analysis::metricsOf(Subject.Whole)) {
    auto Add = [&](StringRef Suffix, auto model::MetricFigure::*Member) {
      Table.add((analysis::metricName(Id) + Suffix).str(), [&](const Row &One) {
        const model::MetricFigure *Figure = (One.*Sum).Metrics.find(Id);
        return Figure ? std::optional<uint64_t>(Figure->*Member) : std::nullopt;
      });
    };
    Add("_self", &model::MetricFigure::Self);
    if constexpr (std::is_same_v<Row, FunctionRow>) {
      Add("_total", &model::MetricFigure::Total);
      Add("_self_low", &model::MetricFigure::SelfIsLow);
      Add("_self_high", &model::MetricFigure::SelfIsHigh);
      Add("_total_low", &model::MetricFigure::TotalIsLow);
    }
  }
}

void writeFunctions(const Report &Subject, const std::vector<FunctionRow> &Rows, OStream &Json) {
  model::Names &Names = Subject.Names;
  const model::Catalog &Code = Subject.Whole.Code;
  llvm::DenseMap<FunctionId, std::string> Labels = labelsOf(Subject, Rows);
  auto FullName = [&](const FunctionRow &Row) {
    StringRef Full = Names.full(Row.Fn).take_front(model::LongNameBytes);
    return Full == Labels[Row.Fn] ? "" : Full;
  };
  auto GroupsOf = [&](const FunctionRow &Row) {
    return llvm::join(analysis::groupsOf(Code, Row.Fn), ",");
  };
  auto IfAllTimed = [](uint64_t model::Figures::*Ns) {
    return [Ns](const FunctionRow &Row) { return Row.Sum.AllTimed ? Row.Sum.*Ns : 0; };
  };
  Columns Table(Json, "functions", Rows);
  Table.add("id", &FunctionRow::Fn)
      .add("name", [&](const FunctionRow &Row) { return Labels[Row.Fn]; })
      .add("full_name", FullName)
      .add("file",
           [&](const FunctionRow &Row) {
             return Names.ration(Code.function(Row.Fn).fileOrLibrary());
           })
      .add("line", [&](const FunctionRow &Row) { return Code.function(Row.Fn).Line; })
      .add("native", [&](const FunctionRow &Row) { return Code.function(Row.Fn).IsNative; })
      .add("region", [&](const FunctionRow &Row) { return Code.function(Row.Fn).IsRegion; })
      .add("groups", GroupsOf)
      .addFigures(&FunctionRow::Sum)
      .add("samples", [](const FunctionRow &Row) { return Row.Sum.SelfSamples; })
      .add("shortest_ns", IfAllTimed(&model::Figures::ShortestNs))
      .add("longest_ns", IfAllTimed(&model::Figures::LongestNs));
  addMeasures(Subject, Table, &FunctionRow::Sum);
}

void writeEdges(const Report &Subject, llvm::ArrayRef<FunctionRow> Functions, OStream &Json) {
  struct Edge {
    FunctionId Caller;
    FunctionId Callee;
    model::Figures Sum;
    uint32_t Kinds;
    bool IsRecursive;
  };
  std::vector<FunctionId> All;
  for (const FunctionRow &Row : Functions)
    All.push_back(Row.Fn);
  std::vector<Edge> Edges;
  for (const analysis::Neighbourhood &Around : analysis::sumNeighbours(Subject.AllThreads, All))
    for (const analysis::Neighbour &From : Around.Callers)
      Edges.push_back({From.Fn, Around.Centre.Fn, From.Sum, From.Kinds, From.IsRecursive});
  Columns(Json, "edges", Edges)
      .add("caller", &Edge::Caller)
      .add("callee", &Edge::Callee)
      .addFigures(&Edge::Sum)
      .add("kinds", [](const Edge &One) { return llvm::join(render::kindNames(One.Kinds), ", "); })
      .add("recursive", &Edge::IsRecursive);
}

void writeTargets(const Report &Subject, OStream &Json) {
  struct Row {
    const analysis::SiteRow *Site;
    analysis::Target To;
  };
  std::vector<analysis::SiteRow> Sites = analysis::sumSites(Subject.AllThreads);
  std::vector<Row> Rows;
  for (const analysis::SiteRow &Site : Sites)
    if (Site.Kind == CallKind::Virtual || Site.Kind == CallKind::Indirect)
      for (const analysis::Target &To : Site.Targets)
        Rows.push_back({&Site, To});
  auto PlaceOf = [&](const Row &One) { return Subject.Whole.Code.site(One.Site->From); };
  Columns(Json, "targets", Rows)
      .add("site", [](const Row &One) { return One.Site->From; })
      .add("kind", [](const Row &One) { return render::nameOf(One.Site->Kind); })
      .add("file", [&](const Row &One) { return Subject.Names.ration(PlaceOf(One).File); })
      .add("line", [&](const Row &One) { return PlaceOf(One).Line; })
      .add("caller", [](const Row &One) { return One.Site->Caller; })
      .add("callee", [](const Row &One) { return One.To.Fn; })
      .add("calls", [](const Row &One) { return One.To.Calls; });
}

} // namespace

void writePaths(const Report &Subject, analysis::Threads Scope, OStream &Json) {
  std::vector<model::Path> Paths = analysis::sumPaths(Scope);
  Columns Table(Json, "paths", Paths);
  Table.add("parent", &model::Path::Parent)
      .add("fn", &model::Path::Fn)
      .addFigures(&model::Path::Own)
      .add("recursive", &model::Path::IsRecursive)
      .add("cut", &model::Path::IsCut);
  addMeasures(Subject, Table, &model::Path::Own);
}

void writeCalls(const Report &Subject, OStream &Json) {
  analysis::KindCounts Counts = analysis::sumKinds(Subject.AllThreads);
  Json.attributeObject("call_kinds", [&] {
    for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
      Json.attribute(CallKindNames[Kind], Counts[Kind]);
  });
  std::vector<model::MetricId> Metrics = analysis::metricsOf(Subject.Whole);
  Columns(Json, "metrics", Metrics)
      .add("name", analysis::metricName)
      .add("is_time", analysis::isTimeMetric);
  std::vector<FunctionRow> Functions = Subject.Select.functions(Subject.AllThreads).Rows;
  writeFunctions(Subject, Functions, Json);
  writeEdges(Subject, Functions, Json);
  writeTargets(Subject, Json);
  writePaths(Subject, Subject.AllThreads, Json);
}

} // namespace tally::page
