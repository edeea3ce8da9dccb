// The text of --openmp: a row for each parallel region, and one for the time outside them.

#include "driver/reports/openmp/openmp.h"
#include "driver/reports/openmp/rows.h"

namespace tally::reports {
namespace {

using analysis::ConstructRow;
using layout::OpenMpConstruct;

llvm::StringRef factOf(const model::Profile &Whole, llvm::StringRef Name) {
  for (const model::Process &One : Whole.Processes)
    for (const model::Fact &Known : One.Facts)
      if (Known.Name == Name)
        return Known.Value;
  return "";
}

std::string whyThereAreNone(const model::Profile &Whole) {
  llvm::StringRef Library = factOf(Whole, "openmp.library");
  if (Library.empty() || !factOf(Whole, "openmp.runtime").empty())
    return "No process here entered a parallel region of OpenMP.";
  if (Library.starts_with("libgomp"))
    return "This program uses GCC's libgomp, which has no tools interface (OMPT). LLVM's libomp "
           "can "
           "take its place with no rebuild: run it as `LD_PRELOAD=libomp.so.5 tally run -- "
           "PROGRAM`.";
  return "OpenMP (" + Library.str() +
         ") told Tally of no parallel region. Either there was none, or OMP_TOOL is disabled, or "
         "another tool came first: ThreadSanitizer, or one in the program itself. A tool in "
         "OMP_TOOL_LIBRARIES works beside Tally.";
}

/// The time that the threads of the processes' largest teams had, and where it went.
std::string summaryOf(llvm::ArrayRef<ConstructRow> Regions, const analysis::SerialTime &Serial) {
  model::TeamFigures Sum;
  for (const ConstructRow &Row : Regions)
    if (Row.Level == 1)
      Sum += Row.Sum;
  uint64_t WorkNs = Sum.workNs() + Serial.Ns;
  uint64_t AllNs = WorkNs + Sum.waitNs() + Sum.overheadNs() + Serial.IdleNs;
  auto Share = [&](uint64_t Ns) { return percentage(shareOf(Ns, AllNs), /*HasDecimal=*/false); };
  return "OpenMP efficiency " + Share(WorkNs) + " on " + counted(Sum.MostThreads, "thread") +
         ": of their time, " + Share(Sum.waitNs()) + " went on waiting in regions, " +
         Share(Serial.IdleNs) + " on idling during serial code, and " + Share(Sum.overheadNs()) +
         " on fork and join";
}

bool isTimed(const model::Profile &Whole) {
  return llvm::all_of(Whole.Processes, [](const model::Process &One) {
    return !One.Teams || One.Mode != layout::Timing::Off;
  });
}

Table regionTable(llvm::ArrayRef<ConstructRow> Rows, bool IsTimed) {
  model::TeamFigures Sum;
  for (const ConstructRow &Row : Rows)
    Sum += Row.Sum;
  auto WaitsAt = [&](layout::OpenMpActivity Doing) { return IsTimed && Sum.Ns[Doing] != 0; };
  return Table({numbersIf(IsTimed, "wall"),
                numbersIf(IsTimed, "%", 2),
                {"entries"},
                {"threads", Column::Numbers, 5},
                numbersIf(IsTimed, "least", 1),
                numbersIf(IsTimed, "mean"),
                numbersIf(IsTimed, "most"),
                numbersIf(IsTimed, "barrier"),
                numbersIf(WaitsAt(layout::OpenMpAtLock), "lock", 1),
                numbersIf(WaitsAt(layout::OpenMpAtCritical), "critical", 1),
                numbersIf(WaitsAt(layout::OpenMpAtTaskWait), "taskwait", 1),
                numbersIf(Sum.Tasks != 0, "tasks", 3),
                numbersIf(IsTimed, "fork+join", 1),
                numbersIf(IsTimed, "eff."),
                {"at", Column::Words},
                {"in", Column::Names}});
}

std::vector<Cell> cellsOf(Printer &Out, const ConstructRow &Row, uint64_t WallNs) {
  const model::TeamFigures &Sum = Row.Sum;
  const model::Site &From = Out.subject().Whole.Code.site(Row.Place.From);
  bool IsRegion = Row.Is == OpenMpConstruct::Region;
  auto PerThread = [&](uint64_t Ns) {
    return Ns == 0 ? "" : duration(static_cast<double>(Ns) / std::max(Row.WorkNs.Count, 1U));
  };
  constexpr double PoorEfficiency = 0.7;
  double Efficiency = analysis::efficiencyOf(Row);
  Cell Name = named(withoutConstruct(Out.nameOf(functionOf(Row))));
  if (!IsRegion)
    Name = Cell(std::string("  ") + keywordOf(Row.Is), Tone::Faint);
  else if (Row.Level > 1)
    Name.Tag = " (level " + std::to_string(Row.Level) + ")";
  return {IsRegion ? timeText(Sum.WallNs) : "",
          IsRegion ? percentage(shareOf(Sum.WallNs, WallNs)) : "",
          grouped(Sum.Calls),
          grouped(Sum.MostThreads),
          timeText(Row.WorkNs.Least),
          duration(Row.WorkNs.Mean),
          timeText(Row.WorkNs.Most),
          PerThread(Sum.Ns[layout::OpenMpAtBarrier]),
          PerThread(Sum.Ns[layout::OpenMpAtLock]),
          PerThread(Sum.Ns[layout::OpenMpAtCritical]),
          PerThread(Sum.Ns[layout::OpenMpAtTaskWait]),
          Sum.Tasks != 0 ? grouped(Sum.Tasks) : "",
          PerThread(Sum.overheadNs()),
          Cell(percentage(Efficiency, /*HasDecimal=*/false),
               Efficiency < PoorEfficiency ? Tone::Warm : Tone::Plain),
          Printer::place(From.File, From.Line),
          Name};
}

void writeSerialFunctions(Printer &Out, const analysis::SerialTime &Serial) {
  constexpr size_t Few = 5;
  Out.firstRows({{"time"}, {"%"}, {"serial function", Column::Names}, {"where", Column::Words, 1}},
                Serial.Functions, Out.rowLimit(Few), "function", [&](const auto &Entry) {
                  return std::vector<Cell>{timeText(Entry.second),
                                           percentage(shareOf(Entry.second, Serial.WallNs)),
                                           Out.name(Entry.first), Out.placeOf(Entry.first)};
                });
}

} // namespace

void writeOpenMpSummary(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  analysis::SerialTime Serial = analysis::sumSerialTime(Whole);
  // Teams of one thread have no efficiency to speak of.
  bool HasTeams = llvm::any_of(
      Whole.Processes, [](const model::Process &One) { return analysis::teamSizeOf(One) > 1; });
  if (HasTeams && isTimed(Whole))
    Out.prose(summaryOf(analysis::sumParallelRegions(Whole), Serial) +
              (Out.subject().Options.Shows == View::OpenMp ? "." : " (--openmp)."));
}

void writeOpenMp(Printer &Out, analysis::Threads /*Scope*/) {
  const model::Profile &Whole = Out.subject().Whole;
  analysis::SerialTime Serial = analysis::sumSerialTime(Whole);
  if (Serial.Processes == 0)
    return Out.prose(whyThereAreNone(Whole));
  auto [Regions, Omitted] = selectRegions(Out.subject());
  Table Rows = regionTable(Regions, isTimed(Whole));
  size_t Columns = cellsOf(Out, {}, 0).size();
  for (const ConstructRow &Region : Regions) {
    Rows.add(cellsOf(Out, Region, Serial.WallNs));
    // The loop of a `parallel for` would only repeat its region.
    for (const ConstructRow &Part : Region.Parts)
      if (Region.Parts.size() > 1 ||
          Whole.Code.site(Part.Place.From).Line != Whole.Code.site(Region.Place.From).Line)
        Rows.add(cellsOf(Out, Part, Serial.WallNs));
  }
  if (isTimed(Whole)) {
    std::vector<Cell> Last = {timeText(Serial.Ns), percentage(shareOf(Serial.Ns, Serial.WallNs))};
    Last.resize(Columns);
    Last.back() = Cell("serial", Tone::Strong);
    Rows.add(std::move(Last));
  }
  Out.prose("Parallel regions" +
                (Serial.Processes > 1
                     ? ", added up over " + grouped(Serial.Processes) + " processes"
                     : ""),
            Tone::Strong);
  Out.table(Rows, Omitted, "region");
  writeSerialFunctions(Out, Serial);
  Out.explain("Least, mean and most are a thread's work. Waits, fork and join are the mean of a "
              "thread. Efficiency is the work's share of all that.");
}

} // namespace tally::reports
