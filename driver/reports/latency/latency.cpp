// See latency.h.

#include "driver/reports/latency/latency.h"

#include "driver/analysis/latency.h"
#include "driver/render/origins.h"

namespace tally::reports {
namespace {

using analysis::LatencyRow;

struct Percentile {
  const char *Title;
  const char *Key;
  uint64_t Thousandths;
};
constexpr Percentile Percentiles[] = {{"p50", "p50_ns", 500},
                                      {"p90", "p90_ns", 900},
                                      {"p99", "p99_ns", 990},
                                      {"p99.9", "p999_ns", 999}};

analysis::Shown<LatencyRow> selectLatencies(const Report &Subject) {
  return selectRows(
      Subject, analysis::sumLatencies(Subject.Whole),
      [&](const LatencyRow &Row) { return Subject.fullName(Row.Fn); },
      [](const LatencyRow &Row) { return Row.Calls; });
}

/// The calls that took from the limit before up to this one.
struct Band {
  uint64_t UpToNs = 0;
  uint64_t Calls = 0;
  double Ns = 0; // by the middles of their buckets
};

/// The limits are 1, 2, 5, 10, 20 and so on. Bands without a call are left out.
std::vector<Band> bandsOf(const LatencyRow &Row) {
  std::vector<Band> Bands;
  uint64_t Limit = 1;
  unsigned Step = 0;
  for (const model::DurationCount &One : Row.Durations) {
    for (; Limit < One.Ns; ++Step)
      Limit = Step % 3 == 1 ? Limit / 2 * 5 : Limit * 2;
    if (Bands.empty() || Bands.back().UpToNs != Limit)
      Bands.push_back({Limit});
    Bands.back().Calls += One.Calls;
    Bands.back().Ns += static_cast<double>(One.Calls) * static_cast<double>(One.Ns);
  }
  return Bands;
}

void writeTable(Printer &Out, const analysis::Shown<LatencyRow> &Shown) {
  std::vector<Column> Columns = {{"calls"}, {"mean", Column::Numbers, 1}};
  for (const Percentile &One : Percentiles)
    Columns.push_back({One.Title});
  Columns.insert(Columns.end(), {{"max"}, {"function", Column::Names}});
  Table Rows(Columns);
  for (const LatencyRow &Row : Shown.Rows) {
    std::vector<Cell> Cells = {grouped(Row.Calls), duration(shareOf(Row.TotalNs, Row.Calls))};
    for (const Percentile &One : Percentiles)
      Cells.emplace_back(timeText(Row.percentile(One.Thousandths)));
    Cells.insert(Cells.end(), {timeText(Row.MaxNs), Out.name(Row.Fn)});
    Rows.add(std::move(Cells));
  }
  Out.table(Rows, Shown.Omitted, "function");
}

void writeBands(Printer &Out, const LatencyRow &Row) {
  constexpr double BarWidth = 30;
  std::vector<Band> Bands = bandsOf(Row);
  double AllNs = 0;
  for (const Band &One : Bands)
    AllNs += One.Ns;
  Table Rows({{"up to"}, {"calls"}, {"of calls"}, {"of time"}, {"", Column::Words, 1}});
  for (const Band &One : Bands) {
    double Share = AllNs > 0 ? One.Ns / AllNs : 0;
    Rows.add({timeText(One.UpToNs), grouped(One.Calls), percentage(shareOf(One.Calls, Row.Calls)),
              percentage(Share), std::string(wording::rounded(Share * BarWidth), '#')});
  }
  Out.table(Rows);
}

void writeSlowest(Printer &Out, const LatencyRow &Row) {
  const model::Profile &Whole = Out.subject().Whole;
  llvm::BumpPtrAllocator Texts;
  Out.firstRows({{"slowest"},
                 {"began at", Column::Numbers, 1},
                 {"process", Column::Words, Whole.Processes.size() > 1 ? 0 : Column::Hidden},
                 {"thread", Column::Words, 2},
                 {"of which"},
                 {"was in", Column::Names}},
                Row.Slowest, Out.rowLimit(), "call",
                [&](const model::SlowCall &Call) -> std::vector<Cell> {
                  return {timeText(Call.Ns),
                          timeText(Call.StartNs),
                          Call.Rank >= 0 ? "rank " + std::to_string(Call.Rank)
                                         : "pid " + std::to_string(Call.Pid),
                          std::to_string(Call.Tid) + " " + elide(printable(Call.Thread), 16),
                          Out.time(static_cast<double>(Call.PathNs), Call.IsEstimated),
                          pathCell(Out, Call.Path, /*IsCut=*/false, Texts)};
                });
}

void putSlowCall(FieldWriter &Out, const model::SlowCall &Call) {
  Out.put({{"ns", Call.Ns},
           {"time_ns", Call.StartNs},
           {"pid", Call.Pid},
           {"rank", nullUnless(Call.Rank >= 0, Call.Rank)},
           {"tid", Call.Tid},
           {"thread_name", Call.Thread}});
  putPath(Out, Call.Path);
  Out.put({{"path_ns", Call.PathNs}, {"estimated", Call.IsEstimated}});
}

void putBand(FieldWriter &Out, const Band &One) {
  Out.put({{"max_ns", One.UpToNs}, {"calls", One.Calls}, {"time_ns", wording::rounded(One.Ns)}});
}

} // namespace

void writeLatencies(Printer &Out, analysis::Threads /*Scope*/) {
  constexpr size_t FewFunctions = 3;
  if (!analysis::hasLatencies(Out.subject().Whole))
    return Out.prose("Latencies were not recorded. Run the program with TALLY_LATENCY set to the "
                     "names of functions, or to 1 for its regions alone.");
  analysis::Shown<LatencyRow> Shown = selectLatencies(Out.subject());
  if (Shown.Rows.empty())
    return Out.prose("No call of a named function or of a region has ended.");
  writeTable(Out, Shown);
  for (const LatencyRow &Row : llvm::ArrayRef(Shown.Rows).take_front(Out.rowLimit(FewFunctions))) {
    Out.blankLine();
    Out.prose("Calls of " + Out.nameOf(Row.Fn), Tone::Strong);
    writeBands(Out, Row);
    writeSlowest(Out, Row);
  }
  if (Shown.Rows.size() > Out.rowLimit(FewFunctions))
    Out.explain("--filter NAME or --top all shows the calls of the other functions.");
}

void putLatency(FieldWriter &Out, const LatencyRow &Row) {
  const Report &Subject = Out.Subject;
  Out.put({{"name", Subject.briefName(Row.Fn)},
           {"symbol", Subject.symbol(Row.Fn)},
           {"region", Subject.Whole.Code.function(Row.Fn).IsRegion},
           {"calls", Row.Calls},
           {"total_ns", Row.TotalNs}});
  for (const Percentile &One : Percentiles)
    Out.put(One.Key, Row.percentile(One.Thousandths));
  Out.put("max_ns", Row.MaxNs);
  if (JsonWriter *Json = Out.json()) {
    Json->putRows("histogram", bandsOf(Row), putBand);
    Json->putRows("slowest", Row.Slowest, putSlowCall);
  } else {
    putPath(Out, Row.Slowest.empty() ? std::vector<model::FunctionId>() : Row.Slowest.front().Path);
  }
}

void writeLatenciesCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  Out.putRows(selectLatencies(Out.Subject).Rows, putLatency);
}

void putLatencies(JsonWriter &Json) {
  Json.putRows("latencies", selectLatencies(Json.Subject).Rows, putLatency);
}

} // namespace tally::reports
