// See metrics.h.

#include "driver/render/metrics.h"

#include "driver/analysis/metrics.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace tally::render {
namespace {

using analysis::metricName;
using model::MetricFigure;
using model::MetricId;

Cell cellOf(Printer &Out, MetricId Id, uint64_t Value, bool IsLow, bool IsHigh) {
  std::string Text = analysis::isTimeMetric(Id) ? timeText(Value) : grouped(Value);
  IsHigh &= Value != 0;
  if (!IsLow && !IsHigh)
    return Text;
  Out.explain("Metrics are complete unless marked: > some calls went unmeasured; < it takes in "
              "callees that did; ? both.");
  return {(!IsHigh ? ">" : !IsLow ? "<" : "?") + Text, Tone::Faint};
}

/// Self, then total.
std::array<Cell, 2> cellsOf(Printer &Out, const model::MetricFigures &All, MetricId Id) {
  const MetricFigure *One = All.find(Id);
  if (!One)
    return {};
  return {cellOf(Out, Id, One->Self, One->SelfIsLow, One->SelfIsHigh),
          cellOf(Out, Id, One->Total, One->TotalIsLow, /*IsHigh=*/false)};
}

/// Takes as many metrics as fit in Room off the front of Rest.
llvm::ArrayRef<MetricId> takeFitting(llvm::ArrayRef<MetricId> &Rest, size_t Room, size_t AtLeast) {
  size_t Count = 0;
  for (size_t Used = 0; Count < Rest.size(); ++Count) {
    constexpr size_t ShortestName = 5;
    constexpr size_t AroundNames = 15;
    Used += (2 * std::max(metricName(Rest[Count]).size(), ShortestName)) + AroundNames;
    if (Used > Room && Count >= AtLeast)
      break;
  }
  llvm::ArrayRef<MetricId> Taken = Rest.take_front(Count);
  Rest = Rest.drop_front(Count);
  return Taken;
}

} // namespace

void TableWithMetrics::write(Printer &Out, size_t Omitted, llvm::StringRef One) {
  constexpr size_t RoomForNames = 28;
  constexpr size_t RoomForTimes = 36;
  auto NamesAt =
      llvm::find_if(Columns, [](const Column &At) { return At.Holds == Column::Names; }) -
      Columns.begin();
  size_t Width = Out.subject().Options.Width;
  llvm::ArrayRef<MetricId> Rest = Out.subject().Metrics;
  for (bool IsFirst = true; IsFirst || !Rest.empty(); IsFirst = false) {
    size_t Taken = RoomForNames + (IsFirst ? RoomForTimes : 0);
    llvm::ArrayRef<MetricId> Shown =
        takeFitting(Rest, Width - std::min(Width, Taken), IsFirst ? 0 : 1);
    // After the first table, a row holds only its name.
    auto At = IsFirst ? NamesAt : 0;
    std::vector<Column> Heads = IsFirst ? Columns : std::vector{Columns[NamesAt]};
    std::deque<std::string> Titles;
    for (MetricId Id : llvm::reverse(Shown))
      for (const char *Part : {"total ", "self "})
        Heads.insert(Heads.begin() + At,
                     {Titles.emplace_back(Part + metricName(Id).str()).c_str()});
    Table Whole(Heads);
    for (auto &[Cells, Metrics] : Rows) {
      Cell Name = Rest.empty() ? Cell() : Cells[At];
      std::vector<Cell> Row = IsFirst ? std::move(Cells) : Cells;
      if (!Rest.empty())
        Cells = {std::move(Name)};
      for (MetricId Id : llvm::reverse(Shown)) {
        std::array<Cell, 2> Pair = cellsOf(Out, *Metrics, Id);
        Row.insert(Row.begin() + At, Pair.begin(), Pair.end());
      }
      Whole.add(std::move(Row));
    }
    if (!IsFirst)
      Out.blankLine();
    Out.table(Whole, Rest.empty() ? Omitted : 0, One);
  }
}

void writeMetricLines(Printer &Out, const model::Figures &Sum) {
  for (MetricId Id : Out.subject().Metrics)
    if (auto [Self, Total] = cellsOf(Out, Sum.Metrics, Id); !Total.Text.empty())
      Out.prose(metricName(Id) + ": total " + Total.Text + ", self " + Self.Text);
}

} // namespace tally::render
