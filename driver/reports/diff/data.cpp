// A comparison as JSON or CSV. Its keys keep their names and meanings; docs/diff.md lists them.

#include "driver/reports/diff/diff.h"
#include "driver/reports/diff/jobs.h"

namespace tally::reports {
namespace {

using analysis::Change;
using analysis::Fate;

/// In the order of Fate.
constexpr const char *FateNames[] = {"same", "changed", "added", "removed"};

void putCounts(FieldWriter &Out, const analysis::Comparison &Found, const Change &One) {
  for (const analysis::Count *Figure : Found.Known) {
    std::string Key = Figure->Key;
    auto CountOf = [&](const analysis::FunctionRow &Row) {
      return nullUnless(Figure->IsOfHeap || !model::isOnlySampled(Row.Sum), Figure->of(Row));
    };
    if (Out.json())
      Out.json()->putObject(Key, {{"old", CountOf(One.Old)},
                                  {"new", CountOf(One.New)},
                                  {"noise", One.noiseOf(*Figure)},
                                  {"changed", One.hasChanged(*Figure)}});
    else
      Out.put({{"old_" + Key, CountOf(One.Old)}, {"new_" + Key, CountOf(One.New)}});
    if (!Out.json() && Found.isOfSets())
      Out.put({{Key + "_noise", One.noiseOf(*Figure)}});
  }
}

void putTime(FieldWriter &Out, const std::string &Name, const analysis::TimeChange &Time) {
  if (Out.json())
    Out.json()->putObject(Name + "_ns", {{"old", Time.OldNs},
                                         {"new", Time.NewNs},
                                         {"noise", Time.NoiseNs},
                                         {"changed", Time.IsReal}});
  else
    Out.put({{"old_" + Name + "_ns", Time.OldNs},
             {"new_" + Name + "_ns", Time.NewNs},
             {Name + "_noise_ns", Time.NoiseNs},
             {Name + "_changed", Time.IsReal}});
}

/// The function is named as the new profile knows it, if it does.
void putChange(FieldWriter &Out, const Diff &Subject, const Change &One) {
  const Report &Side = One.Is == Fate::Removed ? Subject.Old : Subject.New;
  model::FunctionId Id = One.Is == Fate::Removed ? One.Old.Fn : One.New.Fn;
  const model::Function &Fn = Side.Whole.Code.function(Id);
  Out.put({{"status", FateNames[static_cast<size_t>(One.Is)]},
           {"symbol", Side.symbol(Id)},
           {"name", Side.fullName(Id)},
           {"file", Side.Names.ration(Fn.File)},
           {"line", Fn.Line}});
  putCounts(Out, Subject.Found, One);
  if (Subject.Found.HasTimes) {
    putTime(Out, "self", One.Self);
    putTime(Out, "total", One.Total);
  }
  if (comparesJobs(Subject))
    putRankTimes(Out, Subject, One);
}

std::vector<Change> shownFunctions(const Diff &Subject) {
  return Subject.Options.Rows.keepTop(Subject.Found.Functions).Rows;
}

} // namespace

void writeDiffJson(const Diff &Subject, llvm::raw_ostream &Stream) {
  JsonWriter Json(Subject.New, Stream, /*Indent=*/1);
  Json.object([&] {
    Json.putSentences("notes", Subject.Notes);
    Json.putSentences("thresholds_exceeded", Subject.Breaches);
    Json.putObject("runs", {{"old", Subject.Found.OldRuns}, {"new", Subject.Found.NewRuns}});
    Json.attributeObject("totals", [&] {
      putCounts(Json, Subject.Found, Subject.Found.Sum);
      if (Subject.Found.HasTimes)
        putTime(Json, "self", Subject.Found.Sum.Self);
      if (comparesJobs(Subject))
        putJobTotals(Json, Subject);
    });
    Json.putRows("functions", shownFunctions(Subject),
                 [&](JsonWriter &, const Change &One) { putChange(Json, Subject, One); });
  });
  Stream << '\n';
}

void writeDiffCsv(const Diff &Subject, llvm::raw_ostream &Stream) {
  CsvWriter(Subject.New, Stream)
      .putRows(shownFunctions(Subject),
               [&](CsvWriter &Out, const Change &One) { putChange(Out, Subject, One); });
}

} // namespace tally::reports
