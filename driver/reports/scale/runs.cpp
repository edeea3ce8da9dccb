// See runs.h.

#include "driver/reports/scale/runs.h"

#include "driver/analysis/about.h"
#include "driver/analysis/scaling.h"

namespace tally::reports {
namespace {

void putRun(FieldWriter &Out, const RunRow &Row) {
  Out.put({{"run", Row.Number},
           {"started", analysis::dateOf(Row.StartUnixNs)},
           {"wall_ns", Row.WallNs},
           {"ranks", Row.Ranks},
           {"threads", Row.Threads},
           {"processes", Row.Processes},
           {"ended", keywordOf(Row.Ended)},
           {"command", Row.Command}});
}

void writeTable(Printer &Out, const analysis::Shown<RunRow> &Runs) {
  Table Rows({{"run"},
              {"started", Column::Words},
              {"wall"},
              {"ranks"},
              {"threads"},
              {"processes", Column::Numbers, 1},
              {"ended", Column::Words},
              {"command", Column::Names}});
  for (const RunRow &Row : Runs.Rows)
    Rows.add({"@" + std::to_string(Row.Number), analysis::dateOf(Row.StartUnixNs),
              timeText(Row.WallNs), Row.Ranks != 0 ? grouped(Row.Ranks) : "", grouped(Row.Threads),
              grouped(Row.Processes), Cell(keywordOf(Row.Ended)), named(Row.Command)});
  Out.table(Rows, Runs.Omitted, "older run");
}

} // namespace

RunRow runRowOf(size_t Number, const model::Profile &Whole) {
  analysis::ScaledRun Size(Whole);
  RunRow Row{Number,
             UINT64_MAX,
             Size.WallNs,
             Whole.Ranks.size(),
             Size.Threads,
             Whole.Processes.size(),
             model::Ending::Exit,
             commandOf(Whole.Processes.front())};
  for (const model::Process &One : Whole.Processes) {
    Row.StartUnixNs = std::min(Row.StartUnixNs, One.StartUnixNs);
    if (Row.Ended == model::Ending::Exit && One.Ended != model::Ending::Exec)
      Row.Ended = One.Ended;
  }
  return Row;
}

void writeRunList(const analysis::Shown<RunRow> &Runs, const ReportOptions &Options,
                  llvm::raw_ostream &Stream) {
  // The writers want a profile, but these rows name none of its functions.
  model::Profile None;
  model::Names Names(None.Code);
  Report Subject(None, Options, Names, {});
  if (Options.As == Format::Csv)
    return CsvWriter(Subject, Stream).putRows(Runs.Rows, putRun);
  if (Options.As == Format::Text) {
    Printer Out(Subject, Stream);
    return writeTable(Out, Runs);
  }
  JsonWriter Json(Subject, Stream, /*Indent=*/1);
  Json.object([&] { Json.putRows("runs", Runs.Rows, putRun); });
  Stream << '\n';
}

} // namespace tally::reports
