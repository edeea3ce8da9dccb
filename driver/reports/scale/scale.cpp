// See scale.h.

#include "driver/reports/scale/scale.h"

#include "driver/analysis/delays.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>
#include <numeric>

namespace tally::reports {
namespace {

using analysis::ScaledFunction;
using analysis::ScaledRun;

/// Name is that of the row's function.
std::string nameOf(const ScaledFunction &Row, llvm::StringRef Name) {
  if (!Row.Part.second)
    return Name.str();
  uint32_t Line = *Row.Part.second;
  return Name.str() + " [parallel region" + (Line != 0 ? ":" + std::to_string(Line) : "") + "]";
}

analysis::Shown<ScaledFunction> selectFunctions(const Scale &Subject) {
  const analysis::Query &Wanted = Subject.Subjects.front()->Options.Rows;
  std::vector<ScaledFunction> Rows = Subject.Found.functions();
  llvm::erase_if(Rows, [&](const ScaledFunction &Row) {
    return !Wanted.keeps({nameOf(Row, Subject.Subjects[Row.Run]->Names.full(Row.Part.first))});
  });
  return Wanted.keepTop(std::move(Rows));
}

std::optional<double> efficiencyOfRun(const Scale &Subject, size_t Index) {
  const auto &Runs = Subject.Found.Runs;
  return Subject.Found.efficiency(Runs.front()->WallNs, Runs[Index]->WallNs, Index);
}

double speedupOf(const Scale &Subject, size_t Index) {
  const auto &Runs = Subject.Found.Runs;
  return efficiencyOfRun(Subject, Index).value_or(0) * static_cast<double>(Runs[Index]->workers()) /
         static_cast<double>(Runs.front()->workers());
}

Datum shareOrNull(std::optional<double> Share) { return Share ? roundedShare(*Share) : Datum(); }

void putRun(FieldWriter &Out, const Scale &Subject, size_t Index) {
  const ScaledRun &Run = *Subject.Found.Runs[Index];
  Out.put({{"run", Subject.Labels[Index]},
           {"ranks", Run.Ranks},
           {"threads", Run.Threads},
           {"wall_ns", Run.WallNs},
           {"speedup", roundedShare(speedupOf(Subject, Index))},
           {"efficiency", shareOrNull(efficiencyOfRun(Subject, Index))}});
}

void putFunction(FieldWriter &Out, const Scale &Subject, const ScaledFunction &Row) {
  const Report &Of = *Subject.Subjects[Row.Run];
  Out.put({{"symbol", Of.symbol(Row.Part.first)},
           {"name", nameOf(Row, Of.fullName(Row.Part.first))},
           {"lost_ns", static_cast<int64_t>(Row.LostNs)},
           {"stops_at", Row.StopsAt ? Subject.Found.Runs[*Row.StopsAt]->workers() : Datum()}});
}

void putFunctionInRun(FieldWriter &Out, const Scale &Subject, const ScaledFunction &Row,
                      size_t Run) {
  Out.put({{"slowest_ns", Row.Ns[Run]},
           {"function_efficiency",
            shareOrNull(Subject.Found.efficiency(Row.Ns.front(), Row.Ns[Run], Run))}});
}

std::vector<size_t> indicesOf(const Scale &Subject) {
  std::vector<size_t> Indices(Subject.Labels.size());
  std::iota(Indices.begin(), Indices.end(), 0);
  return Indices;
}

/// A row for each function in each run.
void writeAsCsv(const Scale &Subject, llvm::raw_ostream &Stream) {
  CsvWriter Out(*Subject.Subjects.back(), Stream);
  auto PutRow = [&](const ScaledFunction &Row, size_t Run) {
    putRun(Out, Subject, Run);
    putFunction(Out, Subject, Row);
    putFunctionInRun(Out, Subject, Row, Run);
  };
  Out.titles([&] { PutRow({{}, 0, {0}, 0, std::nullopt}, 0); });
  for (const ScaledFunction &Row : selectFunctions(Subject).Rows)
    for (size_t Run : indicesOf(Subject))
      Out.row([&] { PutRow(Row, Run); });
}

Cell shareCell(std::optional<double> Share) {
  constexpr double Poor = 0.7;
  return Share ? Cell(grouped(wording::rounded(100 * *Share)) + "%",
                      *Share < Poor ? Tone::Warm : Tone::Plain)
               : Cell();
}

/// "8", or "8x2" where there are both ranks and threads.
std::string sizeText(const ScaledRun &Run) {
  return Run.Ranks > 1 && Run.Threads > 1 ? grouped(Run.Ranks) + "x" + grouped(Run.Threads)
                                          : grouped(Run.workers());
}

void writeRuns(Printer &Out, const Scale &Subject) {
  bool HasJobs = llvm::any_of(Subject.Found.Runs, [](const ScaledRun *Run) {
    return analysis::efficienciesOf(Run->Whole).has_value();
  });
  Table Rows({{"ranks"},
              {"threads"},
              {"wall"},
              {"speedup"},
              {"efficiency"},
              numbersIf(HasJobs, "load balance", 1),
              numbersIf(HasJobs, "serialisation", 1),
              numbersIf(HasJobs, "transfer", 1),
              {"run", Column::Names}});
  for (size_t Index : indicesOf(Subject)) {
    const ScaledRun &Run = *Subject.Found.Runs[Index];
    std::optional<analysis::Efficiencies> Job = analysis::efficienciesOf(Run.Whole);
    auto Factor = [&](double analysis::Efficiencies::*Which) {
      return Job ? shareCell(*Job.*Which) : Cell();
    };
    Rows.add({grouped(Run.Ranks), grouped(Run.Threads), timeText(Run.WallNs),
              llvm::formatv("{0:F2}", speedupOf(Subject, Index)).str(),
              shareCell(efficiencyOfRun(Subject, Index)),
              Factor(&analysis::Efficiencies::LoadBalance),
              Factor(&analysis::Efficiencies::Serialisation),
              Factor(&analysis::Efficiencies::Transfer), named(Subject.Labels[Index])});
  }
  Out.table(Rows);
}

void writeFunctions(Printer &Out, const Scale &Subject) {
  const auto &Runs = Subject.Found.Runs;
  std::vector<std::string> Titles;
  Titles.reserve(Runs.size());
  std::vector<Column> Columns = {{"stops at"}, {"lost"}, {"efficiency", Column::Numbers, 1}};
  for (const ScaledRun *Run : Runs)
    Columns.push_back({Titles.emplace_back("on " + sizeText(*Run)).c_str(), Column::Numbers,
                       Run == Runs.front() || Run == Runs.back() ? Column::Needed : 2});
  Columns.push_back({"function", Column::Names});
  Table Rows(Columns);
  std::deque<std::string> Names;
  auto [Functions, Omitted] = selectFunctions(Subject);
  for (const ScaledFunction &Row : Functions) {
    std::vector<Cell> Cells = {
        Cell(Row.StopsAt ? sizeText(*Runs[*Row.StopsAt]) : "", Tone::Warm),
        Row.LostNs > 0 ? duration(Row.LostNs) : "",
        shareCell(Subject.Found.efficiency(Row.Ns.front(), Row.Ns.back(), Runs.size() - 1))};
    for (uint64_t Ns : Row.Ns)
      Cells.emplace_back(Ns != 0 ? timeText(Ns) : "");
    const Report &Of = *Subject.Subjects[Row.Run];
    model::FunctionId Fn = Row.Part.first;
    Cells.push_back(named(Names.emplace_back(
        nameOf(Row, Of.Options.FullNames ? Of.fullName(Fn) : Of.briefName(Fn)))));
    Rows.add(std::move(Cells));
  }
  Out.prose("Functions, those that stop scaling first at the top", Tone::Strong);
  Out.table(Rows, Omitted, "function");
}

void writeAsText(const Scale &Subject, llvm::raw_ostream &Stream) {
  Printer Out(*Subject.Subjects.back(), Stream);
  Out.prose(Subject.Found.IsWeak ? "Weak scaling: ideally, the time stays the same"
                                 : "Strong scaling: ideally, twice the workers take half the time",
            Tone::Strong);
  writeRuns(Out, Subject);
  Out.blankLine();
  writeFunctions(Out, Subject);
  Out.blankLine();
  Out.prose(
      "A function's time is that of its slowest thread, with its calls into libraries and the "
      "waiting that it caused. A parallel region's is its wall time, with all that it calls. "
      "Lost is how far the largest run is above the ideal.",
      Tone::Faint);
  for (const std::string &Note : Subject.Notes)
    Out.prose("Note: " + Note);
}

} // namespace

void writeScaleJson(const Scale &Subject, llvm::raw_ostream &Stream) {
  JsonWriter Json(*Subject.Subjects.back(), Stream, /*Indent=*/1);
  Json.object([&] {
    Json.put("scaling", Subject.Found.IsWeak ? "weak" : "strong");
    Json.putSentences("notes", Subject.Notes);
    Json.putRows("runs", indicesOf(Subject),
                 [&](JsonWriter &, size_t Run) { putRun(Json, Subject, Run); });
    Json.putRows("functions", selectFunctions(Subject).Rows,
                 [&](JsonWriter &, const ScaledFunction &Row) {
                   putFunction(Json, Subject, Row);
                   Json.putRows("runs", indicesOf(Subject), [&](JsonWriter &, size_t Run) {
                     putFunctionInRun(Json, Subject, Row, Run);
                   });
                 });
  });
  Stream << '\n';
}

void writeScale(const Scale &Subject, llvm::raw_ostream &Stream) {
  Format As = Subject.Subjects.front()->Options.As;
  (As == Format::Json  ? writeScaleJson
   : As == Format::Csv ? writeAsCsv
                       : writeAsText)(Subject, Stream);
}

} // namespace tally::reports
