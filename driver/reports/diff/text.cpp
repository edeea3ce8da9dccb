// A comparison as text: the totals, then the functions that changed, came and went.

#include "driver/reports/diff/diff.h"
#include "driver/reports/diff/jobs.h"
#include "driver/reports/report.h"

namespace tally::reports {
namespace {

using analysis::Change;
using analysis::distance;
using analysis::Fate;

const char *signOf(uint64_t Old, uint64_t New) { return New < Old ? "-" : "+"; }
Tone toneOf(uint64_t Old, uint64_t New) { return New < Old ? Tone::Good : Tone::Warm; }

std::string relativeChange(uint64_t Old, uint64_t New, bool HasDecimal) {
  double Share = shareOf(distance(Old, New), Old);
  if (Old == 0)
    return "";
  constexpr double LargeShare = 9;
  if (Share >= LargeShare)
    return " (x" + grouped(wording::rounded(Share + 1)) + ")";
  std::string Text = percentage(Share, HasDecimal && Share < 1);
  return std::string(" (") + (Text.front() == '<' ? "" : signOf(Old, New)) + Text + ")";
}

const analysis::Count &countNamed(llvm::StringRef Name) {
  return *llvm::find_if(analysis::Counts,
                        [&](const analysis::Count &One) { return One.Name == Name; });
}

Cell countCell(const Change &One, const analysis::Count &Figure) {
  uint64_t Old = Figure.of(One.Old);
  uint64_t New = Figure.of(One.New);
  uint64_t Noise = One.noiseOf(Figure);
  if (!One.hasChanged(Figure))
    return Noise == 0 ? Cell() : Cell("=", Tone::Faint);
  return {countChange(Old, New) + (Noise == 0 ? "" : " +/-" + grouped(Noise)), toneOf(Old, New)};
}

Cell callsChange(const Change &One) {
  bool IsKnown = !model::isOnlySampled(One.Old.Sum) && !model::isOnlySampled(One.New.Sum);
  return IsKnown ? countCell(One, analysis::Counts[0]) : Cell();
}

Cell selfChange(const Change &One) {
  return timeCell(One.Self, One.Old.Sum.SelfIsEstimated || One.New.Sum.SelfIsEstimated);
}

/// Without the percentage, where a table has many such columns.
Cell briefCell(const Change &One, llvm::StringRef Name) {
  const analysis::Count &Figure = countNamed(Name);
  uint64_t Old = Figure.of(One.Old);
  uint64_t New = Figure.of(One.New);
  return One.hasChanged(Figure)
             ? Cell(signOf(Old, New) + grouped(distance(Old, New)), toneOf(Old, New))
             : Cell();
}

bool anyHasChanged(const Change &One, llvm::ArrayRef<const char *> Names) {
  return llvm::any_of(Names, [&](const char *Name) { return One.hasChanged(countNamed(Name)); });
}

class DiffWriter {
public:
  DiffWriter(const Diff &Subject, llvm::raw_ostream &Stream)
      : Subject(Subject), Found(Subject.Found), OldOut(Subject.Old, Stream),
        Out(Subject.New, Stream) {}

  void write() {
    describe("Old: ", Subject.Old.Whole, Found.OldRuns);
    describe("New: ", Subject.New.Whole, Found.NewRuns);
    Out.blankLine();
    writeTotals();
    if (comparesJobs(Subject))
      writeJobChanges(Subject, OldOut, Out);
    // With other ranks, every sum has changed, and that says nothing.
    if (haveEqualRanks(Subject) || !comparesJobs(Subject)) {
      writeLargest();
      writeChanged();
      writeKindChanges();
    }
    writeOneSided("Only in the new profile", Fate::Added, &Change::New, Out);
    writeOneSided("Only in the old profile", Fate::Removed, &Change::Old, OldOut);
    Out.blankLine();
    explainNoise();
    std::vector<std::string> Legend = Out.legend();
    for (const std::string &Line : OldOut.legend())
      if (!llvm::is_contained(Legend, Line))
        Legend.push_back(Line);
    for (const std::string &Line : Legend)
      Out.prose(Line, Tone::Faint);
    for (const std::string &Note : Subject.Notes)
      Out.prose("Note: " + Note);
  }

private:
  void describe(const char *Title, const model::Profile &Whole, size_t Runs) {
    constexpr size_t CommandWidth = 60;
    const model::Process &First = Whole.Processes.front();
    std::string Extent =
        Whole.Processes.size() == 1 ? First.File : grouped(Whole.Processes.size()) + " processes";
    if (Runs > 1)
      Extent = counted(Runs, "run");
    Out.prose(Title + elide(printable(commandOf(First)), CommandWidth) + " (" + Extent + ")",
              Tone::Strong);
  }

  void writeTotals() {
    const Change &Sum = Found.Sum;
    Table Rows({{"", Column::Words}, {"old"}, {"new"}, {"change"}});
    if (comparesJobs(Subject))
      addJobTotals(Subject, Rows);
    // More threads add up to more time, even where the run has become shorter.
    else if (Found.HasTimes && !Found.isOfSets() && !haveEqualThreads(Subject))
      addWallTimes(Subject, Rows);
    if (Found.HasTimes && !comparesJobs(Subject))
      Rows.add({Cell("time"), Out.self(Sum.Old.Sum), Out.self(Sum.New.Sum), selfChange(Sum)});
    for (const analysis::Count *Figure : Found.Known) {
      uint64_t Old = Figure->of(Sum.Old);
      uint64_t New = Figure->of(Sum.New);
      if (!Figure->IsOfHeap && !(Subject.Old.HasCounts && Subject.New.HasCounts))
        continue;
      if (Old != 0 || New != 0 || Figure == Found.Known.front())
        Rows.add({Cell(Figure->Title), grouped(Old), grouped(New),
                  Old == New ? Cell("0", Tone::Faint) : countCell(Sum, *Figure)});
    }
    Out.table(Rows);
  }

  /// The tables below keep the functions that came and went apart, and may be long.
  void writeLargest() {
    constexpr size_t Shown = 5;
    std::vector<const Change *> Largest;
    for (const Change &One : Found.Functions)
      if (One.Is != Fate::Same && analysis::impactOf(One) > 0)
        Largest.push_back(&One);
    if (Largest.size() <= Shown)
      return;
    llvm::stable_sort(Largest, [](const Change *A, const Change *B) {
      return analysis::impactOf(*A) > analysis::impactOf(*B);
    });
    Table Rows(
        {numbersIf(Found.HasTimes, "self change"), {"calls change"}, {"function", Column::Names}});
    for (const Change *One : llvm::ArrayRef(Largest).take_front(Shown)) {
      Cell Name = One->Is == Fate::Removed ? OldOut.name(One->Old.Fn) : Out.name(One->New.Fn);
      Name.Tag += One->Is == Fate::Removed ? " [gone]" : One->Is == Fate::Added ? " [new]" : "";
      Rows.add({selfChange(*One), callsChange(*One), Name});
    }
    Out.blankLine();
    Out.prose("Largest changes", Tone::Strong);
    Out.table(Rows);
  }

  void explainNoise() {
    bool IsSame =
        llvm::all_of(Found.Functions, [](const Change &One) { return One.Is == Fate::Same; });
    if (IsSame)
      Out.prose("No function changed.");
    if (Found.isOfSets())
      Out.prose("Figures are those of a typical run. +/- is how far a change may be off, and = "
                "marks one that is no larger than that.",
                Tone::Faint);
    else if (Found.HasTimes)
      Out.prose("= marks a time that changed by no more than noise could explain.", Tone::Faint);
    if (Found.isOfSets() && Found.HasTimes && !Found.Sum.Self.IsReal)
      Out.prose("A change of the whole time by less than " +
                    duration(static_cast<double>(Found.Sum.Self.NoiseNs)) + " would not show.",
                Tone::Faint);
    if (!Found.isOfSets() && !IsSame)
      Out.prose("Single runs differ by chance too. To measure that, make each side with `tally run "
                "--repeat 10`.",
                Tone::Faint);
  }

  /// A function for which CellsOf returns no cells is left out.
  void writeSection(const char *Title, Fate Wanted, Table &Rows, Printer &On,
                    llvm::function_ref<std::vector<Cell>(const Change &)> CellsOf) {
    size_t Count = 0;
    size_t Top = Out.rowLimit();
    for (const Change &One : Found.Functions)
      if (One.Is == Wanted)
        if (std::vector<Cell> Row = CellsOf(One); !Row.empty() && Count++ < Top)
          Rows.add(std::move(Row));
    if (Count == 0)
      return;
    On.blankLine();
    On.prose(llvm::Twine(Title) + ": " + counted(Count, "function"), Tone::Strong);
    On.table(Rows, Count - std::min(Count, Top), "function");
  }

  void writeChanged() {
    Table Rows({numbersIf(Found.HasTimes, "self", 1),
                numbersIf(Found.HasTimes, "self change"),
                numbersIf(Found.HasTimes, "total change"),
                {"calls", Column::Numbers, 2},
                {"calls change"},
                numbersIf(Found.HasHeap, "allocs"),
                numbersIf(Found.HasHeap, "bytes"),
                numbersIf(Found.HasHeap, "live"),
                {"function", Column::Names}});
    writeSection("Changed", Fate::Changed, Rows, Out, [&](const Change &One) -> std::vector<Cell> {
      const model::Figures &Old = One.Old.Sum;
      const model::Figures &New = One.New.Sum;
      if (!One.Self.IsReal && !One.Total.IsReal && !anyHasChanged(One, {"calls"}) &&
          !(Found.HasHeap && anyHasChanged(One, {"allocations", "bytes", "live-bytes"})))
        return {};
      return {Found.HasTimes ? Out.self(New) : Cell(),
              selfChange(One),
              timeCell(One.Total, Old.TotalIsEstimated || New.TotalIsEstimated),
              Out.calls(New),
              callsChange(One),
              briefCell(One, "allocations"),
              briefCell(One, "bytes"),
              briefCell(One, "live-bytes"),
              Out.name(One.New.Fn)};
    });
  }

  void writeKindChanges() {
    std::vector<Column> Columns;
    llvm::ArrayRef<const char *> Kinds(CallKindNames, CallKindCount);
    for (const char *Kind : Kinds)
      Columns.push_back({Kind});
    Columns.push_back({"function", Column::Names});
    Table Rows(Columns);
    writeSection("Making other calls", Fate::Changed, Rows, Out, [&](const Change &One) {
      std::vector<Cell> Row;
      if (!anyHasChanged(One, Kinds))
        return Row;
      for (const char *Kind : Kinds)
        Row.push_back(briefCell(One, Kind));
      Row.push_back(Out.name(One.New.Fn));
      return Row;
    });
  }

  void writeOneSided(const char *Title, Fate Wanted, analysis::FunctionRow Change::*Which,
                     Printer &On) {
    Table Rows({numbersIf(Found.HasTimes, "self"),
                numbersIf(Found.HasTimes, "total", 1),
                {"calls"},
                numbersIf(Found.HasHeap, "allocations"),
                numbersIf(Found.HasHeap, "bytes", 2),
                {"function", Column::Names},
                {"where", Column::Words, 3}});
    auto UnlessZero = [](uint64_t Number) { return Number == 0 ? "" : grouped(Number); };
    writeSection(Title, Wanted, Rows, On, [&](const Change &One) -> std::vector<Cell> {
      const analysis::FunctionRow &Row = One.*Which;
      return {Found.HasTimes ? On.self(Row.Sum) : Cell(),
              Found.HasTimes ? On.total(Row.Sum) : Cell(),
              On.calls(Row.Sum),
              UnlessZero(Row.Sum.Heap.Allocations),
              UnlessZero(Row.Sum.Heap.Bytes),
              On.name(Row.Fn),
              On.placeOf(Row.Fn)};
    });
  }

  const Diff &Subject;
  const analysis::Comparison &Found;
  Printer OldOut; // for the functions that only the old profile can name
  Printer Out;
};

} // namespace

Cell timeCell(const analysis::TimeChange &Time, bool IsEstimated) {
  if (!Time.IsReal)
    return {"=", Tone::Faint};
  auto Ns = static_cast<double>(distance(Time.OldNs, Time.NewNs));
  std::string Amount = duration(Ns, IsEstimated);
  return {Amount.insert(IsEstimated ? 1 : 0, signOf(Time.OldNs, Time.NewNs)) +
              relativeChange(Time.OldNs, Time.NewNs, /*HasDecimal=*/false) +
              (Time.IsOfSets ? " +/-" + duration(static_cast<double>(Time.NoiseNs)) : ""),
          toneOf(Time.OldNs, Time.NewNs)};
}

std::string countChange(uint64_t Old, uint64_t New) {
  return signOf(Old, New) + grouped(distance(Old, New)) +
         relativeChange(Old, New, /*HasDecimal=*/true);
}

void writeDiffText(const Diff &Subject, llvm::raw_ostream &Out) {
  DiffWriter(Subject, Out).write();
}

} // namespace tally::reports
