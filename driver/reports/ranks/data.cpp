// The figures of ranks and the facts of a run, for JSON and CSV.

#include "driver/analysis/about.h"
#include "driver/reports/ranks/ranks.h"

#include "llvm/Support/FormatVariadic.h"

namespace tally::reports {
namespace {

using llvm::StringRef;
using llvm::json::OStream;
using llvm::json::Value;

using Figures = std::vector<std::pair<const char *, Value>>;

/// Four decimals, since the last digits of a double differ between compilers.
double roundedShare(double Share) { return std::round(Share * 1e4) / 1e4; }

Figures figuresOf(const model::Spread &Values) {
  return {{"min", Values.Least},
          {"mean", roundedShare(Values.Mean)},
          {"max", Values.Most},
          {"deviation", roundedShare(model::deviationOf(Values))},
          {"min_rank", Values.LeastRank},
          {"max_rank", Values.MostRank},
          {"imbalance", roundedShare(model::imbalanceOf(Values))}};
}

Figures figuresOf(const model::Rank &Sum) {
  return {{"wall_ns", Sum.WallNs},
          {"mpi_ns", Sum.MpiNs},
          {"mpi_init_ns", Sum.MpiStartNs},
          {"mpi_share", roundedShare(shareOf(Sum.MpiNs, Sum.WallNs))},
          {"peak_rss_bytes", Sum.PeakRssBytes}};
}

Figures kindsOf(const model::Rank &Sum) {
  Figures Kinds;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Kinds.emplace_back(CallKindNames[Kind], Sum.Calls[Kind]);
  return Kinds;
}

constexpr std::pair<const char *, model::Spread model::FunctionSpread::*> SpreadKeys[] = {
    {"self_ns", &model::FunctionSpread::SelfNs},
    {"total_ns", &model::FunctionSpread::TotalNs},
    {"calls", &model::FunctionSpread::Calls}};

template <typename Visitor> void forEachSpread(const Report &Subject, Visitor Visit) {
  for (const analysis::FunctionRow &Row : Subject.Select.functions(Subject.AllThreads).Rows)
    if (const model::FunctionSpread *Found = analysis::spreadOf(Subject.Whole, Row.Fn))
      Visit(*Found, Subject.Whole.Code.function(Row.Fn));
}

void writeKeys(OStream &Json, const Figures &All) {
  for (const auto &[Key, Figure] : All)
    Json.attribute(Key, Figure);
}

void writeObject(OStream &Json, StringRef Key, const Figures &All) {
  Json.attributeObject(Key, [&] { writeKeys(Json, All); });
}

void writeSum(OStream &Json, const model::Rank &Sum) {
  writeKeys(Json, figuresOf(Sum));
  writeObject(Json, "call_kinds", kindsOf(Sum));
}

void writeFunctions(const Report &Subject, OStream &Json) {
  auto Text = [&](StringRef Name) { return validUtf8(Subject.Names.ration(Name)); };
  forEachSpread(Subject, [&](const model::FunctionSpread &One, const model::Function &Fn) {
    Json.object([&] {
      Json.attribute("symbol", Text(Fn.Symbol));
      Json.attribute("name", Text(Subject.Names.full(One.Fn)));
      Json.attribute("file", Text(Fn.File));
      Json.attribute("ranks", One.CallingRanks);
      Json.attribute("estimated", One.SelfIsEstimated || One.TotalIsEstimated);
      for (const auto &[Key, Member] : SpreadKeys)
        writeObject(Json, Key, figuresOf(One.*Member));
    });
  });
}

void writeDifferences(const model::Profile &Whole, OStream &Json) {
  for (const analysis::Setting &One : analysis::settingsOf(Whole)) {
    if (!One.Differs)
      continue;
    llvm::json::Array Values;
    for (const analysis::Variant &Kind : One.Variants)
      Values.push_back(
          llvm::json::Object{{"value", Kind.Value ? Value(validUtf8(*Kind.Value)) : nullptr},
                             {"ranks", Kind.Ranks.text()}});
    Json.value(llvm::json::Object{{"name", validUtf8(One.Name)}, {"values", std::move(Values)}});
  }
}

void writeJob(const Report &Subject, OStream &Json) {
  const model::Profile &Whole = Subject.Whole;
  analysis::Balance All = analysis::balanceOf(Whole);
  Json.attribute("size", analysis::jobSizeOf(Whole));
  Json.attribute("missing_ranks", analysis::missingRanks(Whole).text());
  writeSum(Json, All.Sum);
  writeObject(Json, "outside_mpi_ns", figuresOf(All.OutsideMpiNs));
  Json.attribute("waited_for", All.WaitedFor ? Value(All.WaitedFor->Slowest->Number) : nullptr);
  Json.attributeArray("differences", [&] { writeDifferences(Whole, Json); });
  Json.attributeArray("functions", [&] { writeFunctions(Subject, Json); });
  Json.attributeArray("ranks", [&] {
    for (const model::Rank &One : Whole.Ranks)
      Json.object([&] {
        Json.attribute("rank", One.Number);
        Json.attribute("host", validUtf8(Whole.Processes[One.LastProcess].Host));
        writeSum(Json, One);
      });
  });
  Json.attributeArray("nodes", [&] {
    for (const analysis::NodeRow &Row : analysis::sumNodes(Whole))
      Json.object([&] {
        Json.attribute("host", validUtf8(Row.Host));
        Json.attribute("ranks", Row.Ranks.text());
        writeSum(Json, Row.Sum);
      });
  });
}

std::string plainText(const Value &Figure) {
  auto Whole = Figure.getAsUINT64();
  return Whole ? std::to_string(*Whole) : llvm::formatv("{0:F4}", *Figure.getAsNumber()).str();
}

} // namespace

void writeJobKey(const Report &Subject, OStream &Json) {
  if (Subject.Whole.Ranks.empty())
    Json.attribute("job", nullptr);
  else
    Json.attributeObject("job", [&] { writeJob(Subject, Json); });
}

void writeAboutKey(const model::Process &One, OStream &Json) {
  Json.attributeObject("about", [&] {
    analysis::forEachFact(One, [&](StringRef Name, StringRef Text) {
      Json.attribute(validUtf8(Name), validUtf8(Text));
    });
  });
}

void forEachRankRow(const Report &Subject, CsvRowVisitor Visit) {
  auto VisitAll = [&](StringRef Table, StringRef Of, StringRef Place, const Figures &All,
                      const std::string &Prefix = "") {
    for (const auto &[Key, Figure] : All)
      Visit({Table, Of, Place, Prefix + Key, plainText(Figure)});
  };
  auto VisitSum = [&](StringRef Table, StringRef Of, StringRef Place, const model::Rank &Sum) {
    VisitAll(Table, Of, Place, figuresOf(Sum));
    VisitAll(Table, Of, Place, kindsOf(Sum), "call_kinds.");
  };
  forEachSpread(Subject, [&](const model::FunctionSpread &One, const model::Function &Fn) {
    StringRef Name = Subject.Names.ration(Subject.Names.full(One.Fn));
    StringRef File = Subject.Names.ration(Fn.File);
    VisitAll("functions", Name, File, {{"ranks", One.CallingRanks}});
    for (const auto &[Key, Member] : SpreadKeys)
      VisitAll("functions", Name, File, figuresOf(One.*Member), Key + std::string("."));
  });
  for (const model::Rank &One : Subject.Whole.Ranks)
    VisitSum("ranks", std::to_string(One.Number), Subject.Whole.Processes[One.LastProcess].Host,
             One);
  for (const analysis::NodeRow &Row : analysis::sumNodes(Subject.Whole))
    VisitSum("nodes", Row.Host, "", Row.Sum);
}

void forEachAboutRow(const Report &Subject, CsvRowVisitor Visit) {
  for (const analysis::Setting &One : analysis::settingsOf(Subject.Whole))
    for (const analysis::Variant &Kind : One.Variants)
      if (Kind.Value)
        Visit({One.Name, *Kind.Value, std::to_string(Kind.Processes), Kind.Ranks.text(),
               One.Differs ? "true" : "false"});
}

} // namespace tally::reports
