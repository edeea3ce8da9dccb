// The functions, the calls between them, the call paths, and their groups and values.

#include "driver/analysis/metrics.h"
#include "driver/analysis/regions.h"
#include "driver/page/data.h"
#include "driver/render/lookalikes.h"
#include "driver/reports/regions/regions.h"

#include <set>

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
  llvm::DenseMap<FunctionId, std::string> Labels;
  for (const FunctionRow &Row : Rows) {
    const model::Function &Fn = Subject.Whole.Code.function(Row.Fn);
    StringRef Name = Names.brief(Row.Fn).take_front(model::LongNameBytes);
    // The page marks regions, and no two of those have one name.
    if (Fn.IsRegion)
      Labels[Row.Fn] = Name.str();
    else
      ByName[Name].push_back({Row.Fn, Subject.fullName(Row.Fn), Fn.fileOrLibrary()});
  }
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

/// A path has only its own share of each metric. profile.js tells what the doubts mean.
void putMetrics(Columns &Out, const model::Figures &Sum, bool IsFunction) {
  for (model::MetricId Id : Out.Subject.Metrics) {
    const model::MetricFigure *Found = Sum.Metrics.find(Id);
    const model::MetricFigure One = Found ? *Found : model::MetricFigure();
    std::string Name = analysis::metricName(Id).str();
    Out.put({{Name + "_self", render::nullUnless(Found, One.Self)},
             {Name + "_self_doubt", (One.SelfIsLow ? 1 : 0) | (One.SelfIsHigh ? 2 : 0)},
             {Name + "_total_doubt", One.TotalIsLow}});
    if (IsFunction)
      Out.put(Name + "_total", render::nullUnless(Found, One.Total));
  }
}

void writeFunctions(JsonWriter &Json, const std::vector<FunctionRow> &Rows) {
  model::Names &Names = Json.Subject.Names;
  llvm::DenseMap<FunctionId, std::string> Labels = labelsOf(Json.Subject, Rows);
  putColumns(Json, "functions", Rows, [&](Columns &Out, const FunctionRow &Row) {
    const model::Function &Fn = Names.catalog().function(Row.Fn);
    const std::string &Label = Labels[Row.Fn];
    StringRef Full = Names.full(Row.Fn).take_front(model::LongNameBytes);
    Out.put({{"id", Row.Fn},
             {"name", Label},
             {"full_name", Full == Label ? "" : Full},
             {"symbol", Names.symbol(Row.Fn) == Full ? "" : Json.Subject.symbol(Row.Fn)},
             {"file", Names.ration(Fn.fileOrLibrary())},
             {"line", Fn.Line},
             {"native", Fn.IsNative},
             {"region", Fn.IsRegion}});
    Out.putTexts("groups", analysis::groupsOf(Names.catalog(), Row.Fn), ",");
    Out.putFigures(Row.Sum);
    Out.putFigures(Row.Sum, analysis::OnPageFunctions);
    putMetrics(Out, Row.Sum, /*IsFunction=*/true);
  });
}

void writeEdges(JsonWriter &Json, llvm::ArrayRef<FunctionRow> Functions) {
  using Edge = std::pair<analysis::Neighbour, FunctionId>; // a caller, and its callee
  std::vector<FunctionId> All;
  for (const FunctionRow &Row : Functions)
    All.push_back(Row.Fn);
  std::vector<Edge> Edges;
  for (const analysis::Neighbourhood &Around :
       analysis::sumNeighbours(Json.Subject.AllThreads, All))
    for (const analysis::Neighbour &From : Around.Callers)
      Edges.emplace_back(From, Around.Centre.Fn);
  putColumns(Json, "edges", Edges, [](Columns &Out, const Edge &One) {
    const auto &[From, Callee] = One;
    Out.put({{"caller", From.Fn}, {"callee", Callee}});
    Out.putFigures(From.Sum);
    Out.putTexts("kinds", render::kindNames(From.Kinds), ", ");
    Out.put("recursive", From.isRecursive());
  });
}

void writeSites(JsonWriter &Json) {
  std::vector<analysis::SiteRow> Sites = analysis::sumSites(Json.Subject.AllThreads);
  putColumns(Json, "sites", analysis::targetsOf(Sites), [](Columns &Out, const auto &Row) {
    const model::Site &From = Out.Subject.Whole.Code.site(Row.From);
    Out.put({{"site", Row.From},
             {"kind", render::nameOf(Row.Kind)},
             {"file", Out.Subject.Names.ration(From.File)},
             {"line", From.Line},
             {"caller", Row.Caller},
             {"callee", Row.To.Fn},
             {"calls", Row.To.Calls},
             {"total_ns", Row.To.TotalNs},
             {"total_estimated", Row.To.TimeIsEstimated}});
  });
}

/// Moves the CPU time of inlined code to paths of its own, which come after the real ones.
void addInlinedPaths(const model::LineTable &Source, std::vector<model::Path> &Paths) {
  llvm::DenseMap<std::pair<model::PathId, FunctionId>, model::PathId> Inlined;
  for (model::PathId Real = 1, End = Paths.size(); Real < End; ++Real) {
    for (const model::Hit &One : std::exchange(Paths[Real].Own.Cpu.Hits, {})) {
      llvm::ArrayRef<model::SourceLine> Lines = Source.linesAt(One.At);
      model::PathId Id = Real;
      for (const model::SourceLine &Line : llvm::reverse(Lines.drop_back(Lines.empty() ? 0 : 1))) {
        auto [Entry, IsNew] = Inlined.try_emplace({Id, Line.Fn}, Paths.size());
        if (IsNew)
          Paths.push_back({Line.Fn, Id, {}});
        Id = Entry->second;
      }
      uint64_t Ns = std::min(One.CpuNs, Paths[Real].Own.Cpu.Ns);
      Paths[Real].Own.Cpu.Ns -= Ns;
      Paths[Id].Own.Cpu.Ns += Ns;
    }
  }
}

/// The names of the functions that only inlined paths may have.
void writeInlinedFunctions(JsonWriter &Json) {
  std::set<FunctionId> Ids;
  for (const auto &[At, Lines] : Json.Subject.Whole.Source.Lines)
    for (const model::SourceLine &Line : llvm::drop_end(Lines))
      Ids.insert(Line.Fn);
  putColumns(Json, "inlined_functions", std::vector(Ids.begin(), Ids.end()),
             [](Columns &Out, FunctionId Id) {
               Out.put({{"id", Id},
                        {"name", Out.Subject.Names.brief(Id).take_front(model::LongNameBytes)},
                        {"full_name", ""},
                        {"file", ""}});
             });
}

} // namespace

void writePaths(analysis::Threads Scope, JsonWriter &Json) {
  std::vector<model::Path> Paths = analysis::sumPaths(Scope);
  Json.put("first_inlined", Paths.size());
  addInlinedPaths(Json.Subject.Whole.Source, Paths);
  putColumns(Json, "paths", Paths, [](Columns &Out, const model::Path &One) {
    Out.put({{"parent", One.Parent}, {"fn", One.Fn}});
    Out.putFigures(One.Own);
    Out.put({{"recursive", One.IsRecursive}, {"cut", One.IsCut}, {"folded", One.IsFolded}});
    Out.putFigures(One.Own, analysis::OnPagePaths);
    putMetrics(Out, One.Own, /*IsFunction=*/false);
  });
}

void writeCalls(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  Json.putCallKinds(analysis::sumKinds(Subject.AllThreads));
  putColumns(Json, "metrics", Subject.Metrics, [](Columns &Out, model::MetricId Id) {
    Out.put({{"name", analysis::metricName(Id)}, {"is_time", analysis::isTimeMetric(Id)}});
  });
  std::vector<FunctionRow> Functions = Subject.Select.functions(Subject.AllThreads).Rows;
  writeFunctions(Json, Functions);
  writeInlinedFunctions(Json);
  writeEdges(Json, Functions);
  writeSites(Json);
  writePaths(Subject.AllThreads, Json);
}

void writeGroupsAndValues(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  putColumns(Json, "groups", analysis::sumGroups(Subject.Whole.Code, Subject.AllThreads),
             [&](Columns &Out, const analysis::GroupRow &Row) {
               Out.put({{"name", Subject.Names.ration(Row.Name)}, {"members", Row.Members}});
               Out.putFigures(Row.Sum);
             });
  putColumns(Json, "values", reports::withSums(analysis::sumValues(Subject.AllThreads)),
             [](Columns &Out, const analysis::ValueRow &Row) {
               render::putValue(Out, Row.Samples,
                                [&] { Out.putJson("path", llvm::json::Array(Row.Path)); });
               for (const auto &[Statistic, Text] : llvm::zip(
                        render::statisticsOf(Row.Samples), reports::statisticTextsOf(Row.Samples)))
                 Out.put(Statistic.first + std::string("_text"), Text);
             });
}

} // namespace tally::page
