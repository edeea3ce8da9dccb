// A job as text: what matters in a few lines, then its functions, ranks and nodes side by side.

#include "driver/reports/ranks/ranks.h"

#include "llvm/Support/Path.h"

#include <set>

namespace tally::reports {
namespace {

using analysis::SortKey;
using llvm::StringRef;

constexpr size_t FewUneven = 5;
constexpr size_t FewRanks = 16;
constexpr size_t FewNodes = 8;
constexpr size_t FewDifferences = 6;

void writeDifferences(Printer &Out) {
  std::vector<std::string> Names;
  for (const analysis::Setting &One : analysis::settingsOf(Out.subject().Whole))
    if (One.Differs)
      Names.push_back(One.Name);
  if (Names.empty())
    return;
  if (size_t Count = Names.size(); Count > FewDifferences) {
    Names.resize(FewDifferences - 1);
    Names.push_back(grouped(Count - Names.size()) + " more");
  }
  Out.prose("Ranks differ in: " + llvm::join(Names, ", ") + " (--about).", Tone::Warm);
}

/// Shows self time, total time, CPU time or calls, as Key says.
Table spreadTable(Printer &Out, llvm::ArrayRef<const model::FunctionSpread *> Functions,
                  StringRef Key) {
  Table Rows({{"min"},
              {"rank"},
              {"mean"},
              {"max"},
              {"rank"},
              {"deviation", Column::Numbers, 2},
              {"imbalance"},
              {"ranks", Column::Numbers, 1},
              {"function", Column::Names},
              {"where", Column::Words, 3}});
  for (const model::FunctionSpread *One : Functions) {
    const model::Spread &Time = Key == SortKey::Total ? One->TotalNs
                                : Key == SortKey::Cpu ? One->CpuNs
                                                      : One->SelfNs;
    const model::Spread &Values = Key == SortKey::Calls ? One->Calls : Time;
    bool IsEstimated =
        Key == SortKey::Total ? One->TotalIsEstimated : One->SelfIsEstimated || Key == SortKey::Cpu;
    auto Figure = [&](double Value) {
      if (Key == SortKey::Calls && One->LacksCount && Values.Most == 0)
        return Cell("-", Tone::Faint);
      return Key == SortKey::Calls ? Cell(grouped(wording::rounded(Value)))
                                   : Out.time(Value, IsEstimated);
    };
    auto Holder = [&](int32_t Rank) {
      return Cell(Values.Least == Values.Most ? "" : std::to_string(Rank), Tone::Faint);
    };
    Rows.add({Figure(static_cast<double>(Values.Least)), Holder(Values.LeastRank),
              Figure(Values.Mean), Figure(static_cast<double>(Values.Most)),
              Holder(Values.MostRank), Figure(model::deviationOf(Values)), imbalanceText(Values),
              grouped(One->CallingRanks), Out.name(One->Fn), Out.placeOf(One->Fn)});
  }
  return Rows;
}

void writeSpreads(Printer &Out, bool IsTimed) {
  const Report &Subject = Out.subject();
  StringRef Key = IsTimed ? Subject.Options.Rows.Sort.value_or(SortKey::Self) : SortKey::Calls;
  if (Key == SortKey::Cpu && !Subject.HasCpuTimes)
    Key = SortKey::Self;
  auto [Functions, Omitted] = selectSpreads(Subject);
  StringRef Time = Key == SortKey::Total ? "Total time"
                   : Key == SortKey::Cpu ? "CPU time"
                                         : "Self time";
  Out.prose((Key == SortKey::Calls ? StringRef("Calls") : Time) + " per rank", Tone::Strong);
  Table Rows = spreadTable(Out, Functions, Key);
  Out.table(Rows, Omitted, "function");
}

/// The columns that a rank and a node have alike, between First and Last.
Table loadTable(std::vector<Column> First, bool IsTimed, llvm::ArrayRef<Column> Last) {
  llvm::append_range(First, std::initializer_list<Column>{{"wall", Column::Numbers, 1},
                                                          numbersIf(IsTimed, "outside MPI"),
                                                          numbersIf(IsTimed, "MPI%"),
                                                          numbersIf(IsTimed, "waiting", 1),
                                                          {"peak RSS"}});
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    First.push_back({CallKindNames[Kind], Column::Numbers, static_cast<int>(Kind) + 2});
  llvm::append_range(First, Last);
  return Table(std::move(First));
}

/// Times are the mean of Count ranks.
std::vector<Cell> loadRow(std::vector<Cell> Row, const model::Rank &Sum, uint64_t Count) {
  Row.emplace_back(timeText(Sum.WallNs / Count));
  Row.emplace_back(timeText(analysis::outsideMpiNs(Sum) / Count));
  Row.emplace_back(percentage(shareOf(Sum.MpiNs, Sum.WallNs)));
  Row.emplace_back(Sum.WaitingNs != 0 ? timeText(Sum.WaitingNs / Count) : "");
  Row.emplace_back(Sum.PeakRssBytes != 0 ? bytesText(Sum.PeakRssBytes) : "n/a");
  for (uint64_t Calls : Sum.Calls)
    Row.emplace_back(grouped(Calls));
  return Row;
}

/// Of too many rows, those at both ends by work, and the one with the most memory.
template <typename Row, typename Measure>
std::set<size_t> extremesOf(const Printer &Out, const std::vector<Row> &Rows, size_t Few,
                            Measure WorkAndMemory) {
  size_t Most = Out.rowLimit(Few);
  std::vector<std::pair<uint64_t, size_t>> ByWork;
  size_t Largest = 0;
  for (size_t At = 0; At < Rows.size(); ++At) {
    ByWork.emplace_back(WorkAndMemory(Rows[At]).first, At);
    Largest = WorkAndMemory(Rows[At]).second > WorkAndMemory(Rows[Largest]).second ? At : Largest;
  }
  llvm::sort(ByWork);
  std::set<size_t> Chosen;
  for (size_t Step = 0; Chosen.size() < std::min(Most, Rows.size()); ++Step) {
    Chosen.insert(ByWork[Step % 2 == 0 ? ByWork.size() - 1 - (Step / 2) : Step / 2].second);
    if (Step == 1 && Most > 2)
      Chosen.insert(Largest);
  }
  return Chosen;
}

constexpr const char *OnlyExtremes =
    ": those with the most and the least work, and the most memory";

Cell shortCell(StringRef Text) {
  constexpr size_t Widest = 24;
  return elide(printable(Text.take_front(model::LongNameBytes)), Widest);
}

void writeEachRank(Printer &Out, bool IsTimed) {
  const model::Profile &Whole = Out.subject().Whole;
  auto ProgramOf = [&](const model::Rank &One) {
    return llvm::sys::path::filename(Whole.Processes[One.LastProcess].Executable);
  };
  bool IsOneProgram = llvm::all_equal(llvm::map_range(Whole.Ranks, ProgramOf));
  Table Rows = loadTable({{"rank"}, {"host", Column::Words}}, IsTimed,
                         {{"program", Column::Words, IsOneProgram ? Column::Hidden : 0}});
  std::set<size_t> Chosen = extremesOf(Out, Whole.Ranks, FewRanks, [](const model::Rank &One) {
    return std::pair(analysis::outsideMpiNs(One), One.PeakRssBytes);
  });
  for (size_t At : Chosen) {
    const model::Rank &One = Whole.Ranks[At];
    std::vector<Cell> Row = loadRow(
        {std::to_string(One.Number), shortCell(Whole.Processes[One.LastProcess].Host)}, One, 1);
    Row.push_back(shortCell(ProgramOf(One)));
    Rows.add(std::move(Row));
  }
  size_t Omitted = Whole.Ranks.size() - Chosen.size();
  Out.prose(llvm::Twine("Ranks") + (Omitted != 0 ? OnlyExtremes : ""), Tone::Strong);
  Out.table(Rows, Omitted, "rank");
}

void writeEachNode(Printer &Out, bool IsTimed) {
  std::vector<analysis::NodeRow> Nodes = analysis::sumNodes(Out.subject().Whole);
  Table Rows = loadTable({{"host", Column::Words}, {"ranks", Column::Words}}, IsTimed, {});
  std::set<size_t> Chosen = extremesOf(Out, Nodes, FewNodes, [](const analysis::NodeRow &Row) {
    return std::pair(analysis::outsideMpiNs(Row.Sum) / Row.Ranks.size(), Row.Sum.PeakRssBytes);
  });
  for (size_t At : Chosen) {
    const analysis::NodeRow &Row = Nodes[At];
    Rows.add(loadRow({shortCell(Row.Host), Row.Ranks.text(2)}, Row.Sum, Row.Ranks.size()));
  }
  size_t Omitted = Nodes.size() - Chosen.size();
  Out.prose(llvm::Twine("Nodes") + (Omitted != 0 ? OnlyExtremes : ""), Tone::Strong);
  Out.table(Rows, Omitted, "node");
}

} // namespace

std::string jobText(const model::Profile &Whole) {
  uint64_t Size = analysis::jobSizeOf(Whole);
  std::string Text = (Whole.Ranks.size() < Size ? grouped(Whole.Ranks.size()) + " of " : "") +
                     counted(Size, "rank") + " on " +
                     counted(analysis::sumNodes(Whole).size(), "node");
  if (Whole.Processes.size() > Whole.Ranks.size())
    Text += " (" + grouped(Whole.Processes.size()) + " processes)";
  return Text;
}

void writeJobSummary(Printer &Out) {
  if (Out.subject().Whole.Ranks.empty())
    return;
  if (analysis::Balance All = analysis::balanceOf(Out.subject().Whole); All.IsTimed)
    writeVerdict(Out, All);
  if (Out.subject().Options.Shows != View::About)
    writeDifferences(Out);
}

void writeUnevenFunctions(Printer &Out) {
  const ReportOptions &Options = Out.subject().Options;
  if (Options.PerThread || Options.Rows.hasFilters())
    return;
  std::vector<const model::FunctionSpread *> Uneven =
      analysis::balanceOf(Out.subject().Whole).Uneven;
  if (Uneven.empty())
    return;
  Out.prose("The most uneven functions, by self time per rank (--ranks shows more)", Tone::Strong);
  Table Rows = spreadTable(Out, llvm::ArrayRef(Uneven).take_front(FewUneven), SortKey::Self);
  Out.table(Rows);
  Out.blankLine();
}

void writeRanks(Printer &Out, analysis::Threads /*Scope*/) {
  if (Out.subject().Whole.Ranks.empty())
    return Out.prose("This run has no ranks: it was not started by mpirun, srun or their like.");
  bool IsTimed = analysis::balanceOf(Out.subject().Whole).IsTimed;
  writeSpreads(Out, IsTimed);
  Out.blankLine();
  writeEachRank(Out, IsTimed);
  Out.blankLine();
  writeEachNode(Out, IsTimed);
  Out.blankLine();
  Out.prose("Imbalance is how far the maximum is above the mean. A node's times are the mean of "
            "its ranks; its calls and memory are their sum.",
            Tone::Faint);
}

} // namespace tally::reports
