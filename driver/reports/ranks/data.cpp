// The figures of ranks and the facts of a run, for JSON and CSV.

#include "driver/reports/ranks/ranks.h"

#include "llvm/Support/FormatVariadic.h"

namespace tally::reports {
namespace {

using llvm::StringRef;
using model::FunctionSpread;

void putSpread(FieldWriter &Out, const model::Spread &Values) {
  Out.put({{"min", Values.Least},
           {"mean", roundedShare(Values.Mean)},
           {"max", Values.Most},
           {"deviation", roundedShare(model::deviationOf(Values))},
           {"min_rank", Values.LeastRank},
           {"max_rank", Values.MostRank},
           {"imbalance", roundedShare(model::imbalanceOf(Values))}});
}

void putLoad(FieldWriter &Out, const model::Rank &Sum) {
  Out.put({{"wall_ns", Sum.WallNs},
           {"mpi_ns", Sum.MpiNs},
           {"mpi_init_ns", Sum.MpiStartNs},
           {"mpi_share", roundedShare(shareOf(Sum.MpiNs, Sum.WallNs))},
           {"active_ns", Sum.ActiveNs},
           {"work_ns", Sum.WorkNs},
           {"waiting_ns", Sum.WaitingNs},
           {"peak_rss_bytes", Sum.PeakRssBytes}});
  if (Out.json())
    Out.json()->putCallKinds(Sum.Calls);
  else
    for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
      Out.put(std::string("call_kinds.") + CallKindNames[Kind], Sum.Calls[Kind]);
}

constexpr std::pair<const char *, model::Spread FunctionSpread::*> SpreadKeys[] = {
    {"self_ns", &FunctionSpread::SelfNs},
    {"total_ns", &FunctionSpread::TotalNs},
    {"calls", &FunctionSpread::Calls}};

void putFunctionSpread(JsonWriter &Json, const FunctionSpread *One) {
  const Report &Subject = Json.Subject;
  Json.put({{"symbol", Subject.symbol(One->Fn)},
            {"name", Subject.fullName(One->Fn)},
            {"file", Subject.Names.ration(Subject.Whole.Code.function(One->Fn).File)},
            {"ranks", One->CallingRanks},
            {"estimated", One->SelfIsEstimated || One->TotalIsEstimated}});
  for (const auto &Entry : SpreadKeys) {
    if (Entry.second == &FunctionSpread::Calls && One->LacksCount && One->Calls.Most == 0)
      Json.put(Entry.first, Datum());
    else
      Json.attributeObject(Entry.first, [&] { putSpread(Json, One->*Entry.second); });
  }
  if (Subject.HasCpuTimes)
    Json.attributeObject("cpu_ns", [&] { putSpread(Json, One->CpuNs); });
}

void putDifference(JsonWriter &Json, const analysis::Setting &One) {
  Json.put("name", One.Name);
  Json.putRows("values", One.Variants, [&](JsonWriter &, const analysis::Variant &Kind) {
    Json.put({{"ranks", Kind.Ranks.text()}, {"value", Kind.Value}});
  });
}

void putKeysOfJob(JsonWriter &Json) {
  const model::Profile &Whole = Json.Subject.Whole;
  analysis::Balance All = analysis::balanceOf(Whole);
  Json.put({{"size", analysis::jobSizeOf(Whole)},
            {"missing_ranks", analysis::missingRanks(Whole).text()}});
  putLoad(Json, All.Sum);
  Json.attributeObject("outside_mpi_ns", [&] { putSpread(Json, All.OutsideMpiNs); });
  if (std::optional<analysis::Efficiencies> Job = analysis::efficienciesOf(Whole))
    Json.putObject("efficiency", {{"parallel", roundedShare(Job->Parallel)},
                                  {"load_balance", roundedShare(Job->LoadBalance)},
                                  {"serialisation", roundedShare(Job->Serialisation)},
                                  {"transfer", roundedShare(Job->Transfer)},
                                  {"estimated", Job->IsEstimated}});
  else
    Json.put("efficiency", Datum());
  Json.put("waited_for", All.WaitedFor ? All.WaitedFor->Slowest->Number : Datum());
  std::vector<analysis::Setting> Settings = analysis::settingsOf(Whole);
  llvm::erase_if(Settings, [](const analysis::Setting &One) { return !One.Differs; });
  Json.putRows("differences", Settings, putDifference);
  Json.putRows("functions", selectSpreads(Json.Subject).Rows, putFunctionSpread);
  Json.putRows("ranks", Whole.Ranks, [&](JsonWriter &, const model::Rank &One) {
    Json.put({{"rank", One.Number}, {"host", Whole.Processes[One.LastProcess].Host}});
    putLoad(Json, One);
  });
  Json.putRows("nodes", analysis::sumNodes(Whole), [&](JsonWriter &, const analysis::NodeRow &Row) {
    Json.put({{"host", Row.Host}, {"ranks", Row.Ranks.text()}});
    putLoad(Json, Row.Sum);
  });
}

} // namespace

analysis::Shown<const FunctionSpread *> selectSpreads(const Report &Subject) {
  auto [Functions, Omitted] = Subject.Select.functions(Subject.AllThreads);
  std::vector<const FunctionSpread *> Rows;
  for (const analysis::FunctionRow &Row : Functions)
    if (const FunctionSpread *Found = analysis::spreadOf(Subject.Whole, Row.Fn))
      Rows.push_back(Found);
  return {std::move(Rows), Omitted};
}

void putJob(JsonWriter &Json) {
  if (Json.Subject.Whole.Ranks.empty())
    Json.put("job", Datum());
  else
    Json.attributeObject("job", [&] { putKeysOfJob(Json); });
}

/// Each number has a row of its own.
void writeRanksCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  const Report &Subject = Out.Subject;
  auto PutRow = [&](StringRef Table, StringRef Of, StringRef Place, StringRef Name, Datum Value) {
    std::string Decimals = llvm::formatv("{0:F4}", Value.Real);
    Out.put({{"table", Table},
             {"subject", Of},
             {"place", Place},
             {"name", Name},
             {"value", Value.Is == Datum::Type::Real ? Decimals : Value}});
  };
  auto RowsOf = [&](StringRef Table, const std::string &Of, StringRef Place,
                    const std::string &Prefix = "") {
    return std::make_unique<FieldVisitor>(Subject, [=, &Out](const Field &One) {
      Out.row([&] { PutRow(Table, Of, Place, Prefix + One.Key.str(), One.Value); });
    });
  };
  Out.titles([&] { PutRow("", "", "", "", {}); });
  for (const FunctionSpread *One : selectSpreads(Subject).Rows) {
    std::string Name = Subject.fullName(One->Fn).str();
    StringRef File = Subject.Names.ration(Subject.Whole.Code.function(One->Fn).File);
    RowsOf("functions", Name, File)->put("ranks", One->CallingRanks);
    for (const auto &[Key, Member] : SpreadKeys)
      putSpread(*RowsOf("functions", Name, File, Key + std::string(".")), One->*Member);
  }
  for (const model::Rank &One : Subject.Whole.Ranks)
    putLoad(
        *RowsOf("ranks", std::to_string(One.Number), Subject.Whole.Processes[One.LastProcess].Host),
        One);
  for (const analysis::NodeRow &Row : analysis::sumNodes(Subject.Whole))
    putLoad(*RowsOf("nodes", Row.Host.str(), ""), Row.Sum);
}

void writeAboutCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  auto PutRow = [&](const analysis::Setting &One, const analysis::Variant &Kind) {
    Out.put({{"name", One.Name},
             {"value", Kind.Value},
             {"processes", Kind.Processes},
             {"ranks", Kind.Ranks.text()},
             {"differs", One.Differs}});
  };
  Out.titles([&] { PutRow({}, {}); });
  for (const analysis::Setting &One : analysis::settingsOf(Out.Subject.Whole))
    for (const analysis::Variant &Kind : One.Variants)
      if (Kind.Value)
        Out.row([&] { PutRow(One, Kind); });
}

} // namespace tally::reports
