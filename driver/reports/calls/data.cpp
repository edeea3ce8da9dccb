// The fields of functions, call paths, callers and callees, and sites, for JSON and CSV.

#include "driver/reports/calls/calls.h"

namespace tally::reports {
namespace {

using analysis::Threads;

void putFunction(FieldWriter &Out, const analysis::FunctionRow &Row) {
  putIdentity(Out, Row.Fn);
  putFigures(Out, Row.Sum, analysis::InPaths);
  if (Out.json() && Out.Subject.Options.Shows == View::Kinds && !model::isOnlySampled(Row.Sum))
    Out.json()->putCallKinds(Row.Made);
}

void putTreeRow(FieldWriter &Out, const analysis::TreeRow &Row) {
  Out.put({{"id", Row.Id}, {"parent", nullUnless(Row.Depth != 0, Row.Node.Parent)}});
  if (!Out.json())
    Out.put("depth", Row.Depth);
  putIdentity(Out, Row.Node.Fn);
  putFigures(Out, Row.Node.Own, analysis::InPaths);
  Out.put({{"recursive", Row.Node.IsRecursive},
           {"cut", Row.Node.IsCut && !Row.Node.IsFolded},
           {"folded", Row.Node.IsFolded}});
}

void putNeighbour(FieldWriter &Out, const analysis::Neighbour &Row) {
  putIdentity(Out, Row.Fn);
  Out.putTexts("kinds", kindNames(Row.Kinds), " ");
  putFigure(Out, Row.Sum, *analysis::figureTitled(analysis::SortKey::Calls));
  if (Out.json())
    Out.put("recursive", Row.isRecursive());
  putFigures(Out, Row.Sum, analysis::InNeighbours);
}

/// A callback has no site, and only JSON lists callbacks.
void putTarget(FieldWriter &Out, const analysis::TargetRow &Row) {
  const Report &Subject = Out.Subject;
  const model::Site &From = Subject.Whole.Code.site(Row.From);
  bool HasSite = Row.Kind != CallKind::Callback;
  Field Kind = {"kind", nameOf(Row.Kind), HasSite};
  Field Calls = {"calls", Row.To.Calls};
  Out.put("caller", Subject.symbol(Row.Caller));
  Field Callee = {"callee", Subject.symbol(Row.To.Fn)};
  if (Out.json())
    Out.put({Callee, Calls, Kind});
  else
    Out.put({{"caller_name", Subject.fullName(Row.Caller)},
             Callee,
             {"callee_name", Subject.fullName(Row.To.Fn)},
             Kind,
             Calls});
  Out.put({{"file", Subject.Names.ration(From.File), HasSite},
           {"line", From.Line, HasSite},
           {"column", From.Column, HasSite},
           {"site", Row.From, HasSite},
           {"targets", Row.Targets, HasSite}});
  if (Subject.HasCpuTimes)
    Out.put({{"total_ns", Row.To.TotalNs},
             {"total_cpu_ns", Row.To.TotalCpuNs},
             {"estimated", Row.To.TimeIsEstimated}});
}

std::vector<analysis::TargetRow> selectTargets(const Report &Subject,
                                               std::vector<analysis::SiteRow> Sites) {
  return analysis::targetsOf(Subject.Select.sites(std::move(Sites)).Rows);
}

} // namespace

void putFunctions(JsonWriter &Json, Threads Scope) {
  Json.putRows("functions", Json.Subject.Select.functions(Scope).Rows, putFunction);
}

void writeFunctionsCsv(CsvWriter &Out, Threads Scope) {
  Out.putRows(Out.Subject.Select.functions(Scope).Rows, putFunction);
}

void writeTreeJson(JsonWriter &Json, Threads Scope) {
  Json.putRows("paths", Json.Subject.Select.tree(Scope).Rows, putTreeRow);
}

void writeTreeCsv(CsvWriter &Out, Threads Scope) {
  Out.putRows(Out.Subject.Select.tree(Scope).Rows, putTreeRow);
}

void writeNeighboursJson(JsonWriter &Json, Threads Scope) {
  analysis::Selector &Select = Json.Subject.Select;
  auto PutOne = [&](JsonWriter &, const analysis::Neighbourhood &Around) {
    putFunction(Json, Around.Centre);
    Json.putRows("callers", Select.neighbours(Around.Callers).Rows, putNeighbour);
    Json.putRows("callees", Select.neighbours(Around.Callees).Rows, putNeighbour);
  };
  Json.putRows("selected", analysis::sumNeighbours(Scope, Json.Subject.Centres), PutOne);
}

void writeNeighboursCsv(CsvWriter &Out, Threads Scope) {
  auto Write = [&](model::FunctionId Centre, const char *Relation,
                   const std::vector<analysis::Neighbour> &Rows) {
    Out.putRows(Rows, [&](CsvWriter &, const analysis::Neighbour &Row) {
      Out.put({{"selected", Out.Subject.symbol(Centre)}, {"relation", Relation}});
      putNeighbour(Out, Row);
    });
  };
  Write(model::Unprobed, "", {}); // the titles, even if no row follows
  for (const auto &[Centre, Callers, Callees] :
       analysis::sumNeighbours(Scope, Out.Subject.Centres)) {
    Write(Centre.Fn, "self", {{Centre.Fn, Centre.Sum}});
    Write(Centre.Fn, "caller", Out.Subject.Select.neighbours(Callers).Rows);
    Write(Centre.Fn, "callee", Out.Subject.Select.neighbours(Callees).Rows);
  }
}

void writeKindsCsv(CsvWriter &Out, Threads Scope) {
  Out.putRows(Out.Subject.Select.callingFunctions(Scope).Rows, [&](CsvWriter &, const auto &Row) {
    putIdentity(Out, Row.Fn);
    Out.putEach(CallKindNames, Row.Made);
  });
}

void putSitesAndKinds(JsonWriter &Json) {
  Threads All = Json.Subject.AllThreads;
  Json.putRows("sites", selectTargets(Json.Subject, analysis::sumSites(All)), putTarget);
  Json.putRows("callbacks", selectTargets(Json.Subject, analysis::sumCallbacks(All)), putTarget);
  if (Json.Subject.HasCounts)
    return Json.putCallKinds(analysis::sumKinds(All));
  Json.attributeObject("call_kinds", [&] {
    for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
      Json.put(CallKindNames[Kind], Datum());
  });
}

void writeSitesCsv(CsvWriter &Out, Threads Scope) {
  Out.putRows(selectTargets(Out.Subject, analysis::sumSites(Scope)), putTarget);
}

} // namespace tally::reports
