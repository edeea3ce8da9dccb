// See jobs.h.

#include "driver/reports/diff/jobs.h"

#include "driver/analysis/ranks.h"
#include "driver/analysis/scaling.h"

namespace tally::reports {
namespace {

using analysis::Change;
using analysis::Fate;

size_t ranksOf(const Report &Side) { return std::max<size_t>(Side.Whole.Ranks.size(), 1); }
uint64_t wallNsOf(const Report &Side) { return analysis::ScaledRun(Side.Whole).WallNs; }

/// A function's self time on one side.
struct RankTimes {
  uint64_t SlowestNs = 0;
  uint64_t MeanNs = 0;
  bool IsEstimated = false;
};

RankTimes timesOf(const Report &Side, const analysis::FunctionRow &Row, bool IsThere) {
  if (!IsThere || Side.Whole.Ranks.empty())
    return {Row.Sum.SelfNs, Row.Sum.SelfNs, Row.Sum.SelfIsEstimated};
  const model::FunctionSpread *Over = analysis::spreadOf(Side.Whole, Row.Fn);
  return Over ? RankTimes{Over->SelfNs.Most, wording::rounded(Over->SelfNs.Mean),
                          Over->SelfIsEstimated}
              : RankTimes();
}

std::pair<RankTimes, RankTimes> timesOf(const Diff &Subject, const Change &One) {
  return {timesOf(Subject.Old, One.Old, One.Is != Fate::Added),
          timesOf(Subject.New, One.New, One.Is != Fate::Removed)};
}

/// One run of each side cannot show how times vary, so a change must be large beside both itself
/// and the run.
analysis::TimeChange judge(uint64_t OldNs, uint64_t NewNs, uint64_t RunNs) {
  constexpr uint64_t OfItself = 10;
  constexpr uint64_t OfRun = 100;
  constexpr uint64_t LeastNs = 1'000'000;
  uint64_t NoiseNs = std::max({std::max(OldNs, NewNs) / OfItself, RunNs / OfRun, LeastNs});
  return {OldNs, NewNs, NoiseNs, analysis::distance(OldNs, NewNs) > NoiseNs};
}

} // namespace

bool comparesJobs(const Diff &Subject) {
  return Subject.Found.HasTimes && !Subject.Found.isOfSets() &&
         std::max(ranksOf(Subject.Old), ranksOf(Subject.New)) > 1;
}

bool haveEqualRanks(const Diff &Subject) { return ranksOf(Subject.Old) == ranksOf(Subject.New); }

bool haveEqualThreads(const Diff &Subject) {
  return analysis::ScaledRun(Subject.Old.Whole).Threads ==
         analysis::ScaledRun(Subject.New.Whole).Threads;
}

void addJobTotals(const Diff &Subject, Table &Rows) {
  Rows.add({Cell("ranks"), grouped(ranksOf(Subject.Old)), grouped(ranksOf(Subject.New)), Cell()});
  addWallTimes(Subject, Rows);
}

void addWallTimes(const Diff &Subject, Table &Rows) {
  uint64_t OldNs = wallNsOf(Subject.Old);
  uint64_t NewNs = wallNsOf(Subject.New);
  Rows.add({Cell("wall time"), timeText(OldNs), timeText(NewNs),
            timeCell(judge(OldNs, NewNs, 0), /*IsEstimated=*/false)});
}

void writeJobChanges(const Diff &Subject, Printer &OldOut, Printer &NewOut) {
  uint64_t RunNs = std::max(wallNsOf(Subject.Old), wallNsOf(Subject.New));
  struct Row {
    const Change *Of;
    analysis::TimeChange Slowest;
    analysis::TimeChange Mean;
    bool IsEstimated;
  };
  std::vector<Row> Changed;
  for (const Change &One : Subject.Found.Functions) {
    auto [Old, New] = timesOf(Subject, One);
    Row Next = {&One, judge(Old.SlowestNs, New.SlowestNs, RunNs),
                judge(Old.MeanNs, New.MeanNs, RunNs), Old.IsEstimated || New.IsEstimated};
    if (Next.Slowest.IsReal || Next.Mean.IsReal)
      Changed.push_back(Next);
  }
  llvm::stable_sort(Changed, [](const Row &A, const Row &B) {
    return analysis::distance(A.Slowest.OldNs, A.Slowest.NewNs) >
           analysis::distance(B.Slowest.OldNs, B.Slowest.NewNs);
  });
  Table Rows(
      {{"slowest rank"}, {"change"}, {"mean rank"}, {"change"}, {"function", Column::Names}});
  size_t Shown = std::min(Changed.size(), NewOut.rowLimit());
  for (const auto &[Of, Slowest, Mean, IsEstimated] : llvm::ArrayRef(Changed).take_front(Shown))
    Rows.add({NewOut.time(static_cast<double>(Slowest.NewNs), IsEstimated),
              timeCell(Slowest, IsEstimated),
              NewOut.time(static_cast<double>(Mean.NewNs), IsEstimated),
              timeCell(Mean, IsEstimated),
              Of->Is == Fate::Removed ? OldOut.name(Of->Old.Fn) : NewOut.name(Of->New.Fn)});
  if (Changed.empty())
    return;
  NewOut.blankLine();
  NewOut.prose("Self time per rank: " + counted(Changed.size(), "function") + " changed",
               Tone::Strong);
  NewOut.table(Rows, Changed.size() - Shown, "function");
}

void putJobTotals(JsonWriter &Json, const Diff &Subject) {
  Json.putObject("ranks", {{"old", ranksOf(Subject.Old)}, {"new", ranksOf(Subject.New)}});
  Json.putObject("wall_ns", {{"old", wallNsOf(Subject.Old)}, {"new", wallNsOf(Subject.New)}});
}

void putRankTimes(FieldWriter &Out, const Diff &Subject, const Change &One) {
  auto [Old, New] = timesOf(Subject, One);
  auto Put = [&](const std::string &Key, uint64_t OldNs, uint64_t NewNs) {
    if (Out.json())
      Out.json()->putObject(Key, {{"old", OldNs}, {"new", NewNs}});
    else
      Out.put({{"old_" + Key, OldNs}, {"new_" + Key, NewNs}});
  };
  Put("slowest_rank_ns", Old.SlowestNs, New.SlowestNs);
  Put("mean_rank_ns", Old.MeanNs, New.MeanNs);
}

} // namespace tally::reports
