// The text of --mpi: operations, call sites, ranks, who sent what to whom, and message sizes.

#include "driver/reports/mpi/mpi.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace tally::reports {
namespace {

using analysis::MatrixCell;
using analysis::MpiRow;
using Ranks = llvm::ArrayRef<const model::Process *>;

std::string bytesIfAny(uint64_t Bytes) { return Bytes != 0 ? bytesText(Bytes) : ""; }

std::string trafficText(const model::Traffic &Moved) {
  return counted(Moved.Messages, "message") + " (" + bytesText(Moved.Bytes) + ")";
}

std::string rankText(int32_t Rank) { return Rank >= 0 ? std::to_string(Rank) : "outside"; }

class CommunicationText {
public:
  CommunicationText(Printer &Out, Ranks All) : Out(Out), Subject(Out.subject()), All(All) {
    for (const model::Process *One : All) {
      HasWaiting |= One->Mpi.Life.has_value();
      IsTimed |= One->Mode != layout::Timing::Off;
    }
  }

  void write() {
    Out.prose("MPI calls of " + counted(All.size(), "rank") + ", added up" +
                  (IsTimed ? "; percentages are of the ranks' wall time" : ""),
              Tone::Strong);
    writeRows(analysis::sumMpiOperations(Subject.Whole), /*AreSites=*/false);
    std::vector<MpiRow> Sites = analysis::sumMpiSites(Subject.Whole, All);
    writeRows(Sites, /*AreSites=*/true);
    writeLatecomers(std::move(Sites));
    writeRanks();
    analysis::MessageMatrix Matrix = analysis::sumMessages(Subject.Whole);
    analysis::MpiKindSums Sums = analysis::sumMpiKinds(All);
    if (!Matrix.Cells.empty()) {
      writeTotals(Matrix);
      writePairs(Matrix.Cells);
      writeSizes(Sums.PointToPoint.Sizes);
      writeMismatches(Matrix.Cells);
    }
    writeRemarks(((Sums.PointToPoint += Sums.Collective) += Sums.OneSided) += Sums.File);
  }

private:
  void writeRows(std::vector<MpiRow> Unselected, bool AreSites) {
    analysis::Shown<MpiRow> Chosen =
        analysis::selectMpiRows(std::move(Unselected), Subject.Options.Rows, Subject.Names);
    int OfSites = AreSites ? Column::Needed : Column::Hidden;
    Table Rows({numbersIf(IsTimed, "time"),
                numbersIf(IsTimed, "%", 1),
                numbersIf(HasWaiting, "waiting"),
                {"calls"},
                {"sent"},
                {"received"},
                numbersIf(AreSites, "ranks", 2),
                {"operation", Column::Words},
                {"at", Column::Words, OfSites},
                {"called by", Column::Names, OfSites}});
    for (const MpiRow &Row : Chosen.Rows) {
      const model::MpiPlace &Place = Row.Place;
      const model::MpiFigures &Sum = Row.Sum;
      const model::Site &From = Subject.Whole.Code.site(Place.From);
      model::Figures Time;
      Time.TotalNs = Sum.Ns;
      Time.TotalIsEstimated = Row.IsEstimated;
      Rows.add({Out.total(Time), Printer::totalShare(Time, WallNs), waitingCell(Sum),
                grouped(Sum.Calls), bytesIfAny(Sum.Sent.Bytes), bytesIfAny(Sum.Received.Bytes),
                Place.CommSize != 0 ? grouped(Place.CommSize) : "",
                elide(printable(Place.Operation.take_front(256)), 40),
                Printer::place(From.File, From.Line), AreSites ? Out.name(Place.Caller) : Cell()});
    }
    Out.blankLine();
    Out.table(Rows, Chosen.Omitted, AreSites ? "site" : "operation");
  }

  Cell waitingCell(const model::MpiFigures &Sum) {
    bool IsEstimated = analysis::waitingIsEstimated(Sum.UnmeasuredNs, Sum.Ns);
    if (Sum.WaitingNs == 0 && IsEstimated && HasWaiting)
      Out.explain("? marks waiting that is unknown, since the partners' arrivals are.");
    if (Sum.WaitingNs == 0)
      return Cell(IsEstimated ? "?" : "", Tone::Faint);
    return Out.time(static_cast<double>(Sum.WaitingNs), IsEstimated);
  }

  void writeLatecomers(std::vector<MpiRow> Sites) {
    constexpr uint64_t Negligible = 1000;
    constexpr size_t FewSites = 10;
    Sites =
        analysis::selectMpiRows(std::move(Sites), Subject.Options.Rows.withAllRows(), Subject.Names)
            .Rows;
    llvm::erase_if(Sites, [&](const MpiRow &Row) {
      return Row.Late.Rank < 0 || (Row.Sum.WaitingNs < WallNs / Negligible && !Out.showsAll());
    });
    llvm::stable_sort(
        Sites, [](const MpiRow &A, const MpiRow &B) { return A.Sum.WaitingNs > B.Sum.WaitingNs; });
    std::vector<Column> Columns = {
        {"waiting"},           {"transfer", Column::Numbers, 1}, {"operation", Column::Words},
        {"at", Column::Words}, {"mostly for", Column::Words},    {"which was in", Column::Names}};
    std::deque<std::string> Texts;
    Out.firstRows(Columns, Sites, Out.rowLimit(FewSites), "site", [&](const MpiRow &Row) {
      const model::Site &From = Subject.Whole.Code.site(Row.Place.From);
      return std::vector<Cell>{
          waitingCell(Row.Sum),
          Out.time(static_cast<double>(Row.Sum.Ns - Row.Sum.WaitingNs),
                   analysis::waitingIsEstimated(Row.Sum.UnmeasuredNs, Row.Sum.Ns)),
          elide(printable(Row.Place.Operation.take_front(256)), 40),
          Printer::place(From.File, From.Line),
          "rank " + rankText(Row.Late.Rank) + " (" +
              percentage(shareOf(Row.Late.Ns, Row.Sum.WaitingNs), /*HasDecimal=*/false) + ")",
          named(Texts.emplace_back(activityText(Out, Row.Late.Running)))};
    });
  }

  void writeRanks() {
    std::vector<Column> Columns = {
        {"rank"},
        numbersIf(IsTimed, "point to point"),
        {"messages out", Column::Numbers, 2},
        {"sent"},
        {"messages in", Column::Numbers, 2},
        {"received"},
        numbersIf(IsTimed, "collectives"),
        {IsTimed ? "calls" : "collectives", Column::Numbers, IsTimed ? 3 : Column::Needed},
        {"sent", Column::Numbers, 1},
        {"received", Column::Numbers, 1}};
    Out.firstRows(Columns, All, Out.rowLimit(), "rank", [](const model::Process *One) {
      auto [Pairs, Groups, Windows, Files] = analysis::sumMpiKinds(One);
      return std::vector<Cell>{rankText(One->Rank),
                               timeText(Pairs.Ns),
                               grouped(Pairs.Sent.Messages),
                               bytesText(Pairs.Sent.Bytes),
                               grouped(Pairs.Received.Messages),
                               bytesText(Pairs.Received.Bytes),
                               timeText(Groups.Ns),
                               grouped(Groups.Calls),
                               bytesText(Groups.Sent.Bytes),
                               bytesText(Groups.Received.Bytes)};
    });
  }

  void writeTotals(const analysis::MessageMatrix &Matrix) {
    const auto &[Within, Between, Unknown] = Matrix.SentByRoute;
    Out.blankLine();
    Out.prose("Point to point: " + trafficText(Matrix.Sent) + " sent, " +
                  trafficText(Matrix.Received) + " received",
              Tone::Strong);
    Out.prose("Sent within nodes: " + trafficText(Within) +
              "; between nodes: " + trafficText(Between) +
              (Unknown.Messages != 0 ? "; to ranks with no profile: " + trafficText(Unknown) : ""));
  }

  void writeGrid(llvm::ArrayRef<MatrixCell> Cells, size_t Size) {
    std::vector<std::string> Titles;
    std::vector<Column> Columns = {{"from"}};
    std::vector<std::vector<Cell>> Grid;
    Titles.reserve(Size);
    for (size_t Rank = 0; Rank < Size; ++Rank) {
      Columns.push_back({Titles.emplace_back("to " + std::to_string(Rank)).c_str()});
      Grid.emplace_back(Size + 1, Cell("-", Tone::Faint)).front() = std::to_string(Rank);
    }
    for (const MatrixCell &Each : Cells)
      Grid[static_cast<size_t>(Each.From)][static_cast<size_t>(Each.To) + 1] =
          bytesText(std::max(Each.Sent.Bytes, Each.Received.Bytes));
    Table Rows(Columns);
    for (std::vector<Cell> &Row : Grid)
      Rows.add(std::move(Row));
    Out.blankLine();
    Out.table(Rows);
  }

  void writeList(std::vector<MatrixCell> Cells) {
    llvm::stable_sort(Cells, [](const MatrixCell &A, const MatrixCell &B) {
      return A.Sent.Bytes > B.Sent.Bytes;
    });
    static constexpr const char *Routes[] = {"within a node", "between nodes", "unknown"};
    std::vector<Column> Columns = {
        {"from"},        {"to"},       {"messages out"},           {"sent"},
        {"messages in"}, {"received"}, {"route", Column::Words, 1}};
    Out.firstRows(Columns, Cells, Out.rowLimit(), "pair", [&](const MatrixCell &Each) {
      return std::vector<Cell>{rankText(Each.From),
                               rankText(Each.To),
                               grouped(Each.Sent.Messages),
                               bytesText(Each.Sent.Bytes),
                               grouped(Each.Received.Messages),
                               bytesText(Each.Received.Bytes),
                               Cell(Routes[static_cast<size_t>(Each.Goes)])};
    });
  }

  /// A grid where it fits, and else the busiest pairs.
  void writePairs(const std::vector<MatrixCell> &Cells) {
    constexpr size_t ColumnWidth = 11;
    size_t Last = 0;
    for (const MatrixCell &Each : Cells)
      Last = std::max<size_t>(
          {Last, static_cast<uint32_t>(Each.From), static_cast<uint32_t>(Each.To)});
    if ((Last + 2) * ColumnWidth <= Subject.Options.Width)
      writeGrid(Cells, Last + 1);
    else
      writeList(Cells);
  }

  void writeMismatches(std::vector<MatrixCell> Cells) {
    llvm::erase_if(Cells, [](const MatrixCell &Each) {
      return !Each.HasBothEnds || Each.Sent == Each.Received;
    });
    if (Cells.empty())
      return;
    Out.blankLine();
    Out.prose("What was sent differs from what was received for " + counted(Cells.size(), "pair") +
                  " of ranks:",
              Tone::Warm);
    writeList(std::move(Cells));
  }

  void writeSizes(llvm::ArrayRef<model::MessageSizes> Sizes) {
    Table Rows({{"sent"}, {"received"}, {"message size", Column::Words}});
    for (const auto &[Class, Sent, Received] : Sizes) {
      bool IsLast = Class + 1 == layout::MessageClassCount;
      std::string Bound = bytesText(layout::largestMessageIn(IsLast ? Class - 1 : Class));
      Rows.add({grouped(Sent), grouped(Received),
                (IsLast ? "over " : (Class > 2 ? "up to " : "")) + Bound});
    }
    Out.blankLine();
    Out.table(Rows);
  }

  void writeRemarks(const model::MpiFigures &Sum) {
    std::vector<std::string> Remarks;
    if (Sum.Failed != 0)
      Remarks.push_back(counted(Sum.Failed, "call or request", "calls or requests") + " failed.");
    if (Sum.Cancelled != 0)
      Remarks.push_back(counted(Sum.Cancelled, "request was", "requests were") + " cancelled.");
    if (Sum.Abandoned != 0)
      Remarks.push_back(counted(Sum.Abandoned, "receive was", "receives were") +
                        " freed before completion, so what arrived is unknown.");
    if (llvm::any_of(All, [](const model::Process *One) { return One->Mpi.WasPaused; }))
      Remarks.emplace_back("Communication during MPI_Pcontrol(0) is left out.");
    if (!Remarks.empty())
      Out.blankLine();
    for (const std::string &Remark : Remarks)
      Out.prose(Remark);
  }

  Printer &Out;
  const Report &Subject;
  Ranks All;
  uint64_t WallNs = analysis::recordedWallNsOf(All);
  bool IsTimed = false;
  bool HasWaiting = false;
};

std::string whyThereAreNone(const model::Profile &Whole) {
  for (const model::Process &One : Whole.Processes)
    for (const auto &[Name, Value] : One.Facts)
      if (Name == "mpi.lacks_wrappers")
        return "This Tally has no MPI library that fits " + Value.str() +
               ". Build it again with `cmake -DTALLY_MPI_COMPILERS=/path/to/mpicc`, naming this "
               "MPI's mpicc.";
  return "No process here went through MPI_Init with Tally's MPI library. The program must link "
         "MPI as a shared library, and be linked by Tally's wrappers or started by `tally run`.";
}

} // namespace

std::string activityText(const Printer &Out, model::Activity Running) {
  if (Running.Fn == model::Unprobed)
    return "";
  return Running.Callee == model::Unprobed ? Out.path(Running.Fn)
                                           : Out.path({Running.Fn, Running.Callee});
}

void writeCommunication(Printer &Out, analysis::Threads /*Scope*/) {
  std::vector<const model::Process *> All = analysis::mpiRanksOf(Out.subject().Whole);
  if (All.empty())
    Out.prose(whyThereAreNone(Out.subject().Whole));
  else
    CommunicationText(Out, All).write();
}

} // namespace tally::reports
