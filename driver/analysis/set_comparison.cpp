// See set_comparison.h.
//
// Three things keep chance from passing for a change:
//
// - Each figure is tested against its own spread (noise.h). The risk of a false alarm is shared out
//   among the functions by their time, so that thousands of small ones cannot blunt the test of a
//   hot one.
// - The sets were made one after the other, so the machine may have drifted between them, and more
//   runs do not average that out. It is allowed for by how much whole runs differ within a set, or
//   the figure itself if that is steadier. Sets whose runs took turns need no such allowance, and
//   their times are compared pair by pair.
// - On a busy machine, times leave out the waits for a core.
//
// Shares of the run would not cancel the machine's speed. A neighbour on the same core can slow one
// function twofold and leave the next alone.

#include "driver/analysis/set_comparison.h"

#include "driver/analysis/noise.h"
#include "rt/format/heap.h"
#include "rt/format/wording.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>

namespace tally::analysis {
namespace {

using wording::shareOf;

/// Of a false alarm among all self times, and again among all totals and all counts.
constexpr double Risk = 0.01;
constexpr double LeastDrift = 0.01;
/// A smaller part of a run's time is never called a change.
constexpr double LeastShareOfRun = 0.002;
constexpr double LeastNs = 100'000;
/// Runs wait this much for a core, at most, on a machine that counts as quiet.
constexpr double QuietShare = 0.03;

struct Run {
  llvm::DenseMap<model::FunctionId, FunctionRow> Rows;
  model::ThreadTimes Times;
  uint64_t WallNs = 0; // of its longest thread
  double NsPerSample = 0;
};

std::vector<Run> runsOf(const RunSet &Set) {
  std::vector<Run> Runs;
  for (const RunInSet &Member : Set) {
    Threads Scope = Member.Threads;
    Run &Added = Runs.emplace_back();
    uint64_t Samples = 0;
    for (FunctionRow &Row : sumFunctions(Scope)) {
      Samples += Row.Sum.Cpu.Samples;
      Added.Rows[Row.Fn] = std::move(Row);
    }
    Added.Times = timesOf(Scope);
    Added.NsPerSample = shareOf(Added.Times.CpuNs, Samples);
    for (const model::Thread *One : Scope)
      Added.WallNs = std::max(Added.WallNs, One->WallNs);
  }
  return Runs;
}

/// Whether each run was made next to its partner in the other set, before or after it.
bool tookTurns(const RunSet &Old, const RunSet &New) {
  constexpr size_t FewestPairs = 5;
  if (Old.size() != New.size() || Old.size() < FewestPairs)
    return false;
  for (size_t Next = 1; Next < Old.size(); ++Next)
    if (std::max(Old[Next - 1].StartUnixNs, New[Next - 1].StartUnixNs) >
        std::min(Old[Next].StartUnixNs, New[Next].StartUnixNs))
      return false;
  return true;
}

bool isBeyondNoise(const Change &One, const Comparison &Found) {
  return One.Self.IsReal || One.Total.IsReal ||
         llvm::any_of(Found.Known, [&](const Count *Figure) { return One.hasChanged(*Figure); });
}

class Judge {
public:
  Judge(const RunSet &OldSet, const RunSet &NewSet, Comparison &Found)
      : Old(runsOf(OldSet)), New(runsOf(NewSet)), Found(Found),
        AreInPairs(tookTurns(OldSet, NewSet)) {
    MeanDifference Cpu = ofRuns([](const Run &One) { return One.Times.CpuNs; });
    MeanDifference Wall = ofRuns([](const Run &One) { return One.WallNs; });
    MeanDifference Waits = ofRuns([](const Run &One) { return One.Times.RunnableNs; });
    bool HasCpu = Cpu.Old != 0 && Cpu.New != 0;
    Found.LeavesOutWaits =
        HasCpu && (Waits.Old > QuietShare * Cpu.Old || Waits.New > QuietShare * Cpu.New);
    double WallNs = std::max({Wall.Old, Wall.New, 1.0});
    Drift = std::max(LeastDrift,
                     HasCpu ? Cpu.Spread / std::max(Cpu.Old, Cpu.New) : Wall.Spread / WallNs);
    Drift = AreInPairs ? LeastDrift : Drift;
    WallSpread = Wall.Spread / WallNs;
    WallChange = std::abs(Wall.New - Wall.Old) / WallNs;
    WaitsChange = std::abs(Waits.New - Waits.Old) / WallNs;
    MeanDifference Sample = ofRuns([](const Run &One) { return One.NsPerSample; });
    Floor = std::max({LeastNs, LeastShareOfRun * WallNs,
                      Found.LeavesOutWaits ? std::max(Sample.Old, Sample.New) : 0});
  }

  void judgeAll() {
    Pair Whole = {std::vector<FunctionRow>(Old.size()), std::vector<FunctionRow>(New.size())};
    double SelfNs = 0;
    double TotalNs = 0;
    for (const Change &One : Found.Functions) {
      SelfNs += weightOf(One, &model::Figures::SelfNs);
      TotalNs += weightOf(One, &model::Figures::TotalNs);
    }
    auto Count = static_cast<double>(Found.Functions.size());
    for (Change &One : Found.Functions) {
      Pair Rows = {rowsOf(Old, One.Old, One.Is != Fate::Added),
                   rowsOf(New, One.New, One.Is != Fate::Removed)};
      addRows(Whole.Old, Rows.Old);
      addRows(Whole.New, Rows.New);
      judge(One, Rows,
            {Risk * weightOf(One, &model::Figures::SelfNs) / SelfNs,
             Risk * weightOf(One, &model::Figures::TotalNs) / TotalNs, Risk / Count});
    }
    judge(Found.Sum, Whole, {Risk, Risk, Risk});
    Found.Sum.Total = {};
  }

private:
  /// One function's row in each run.
  struct Pair {
    std::vector<FunctionRow> Old;
    std::vector<FunctionRow> New;
  };
  struct Risks {
    double OfSelf;
    double OfTotal;
    double OfCounts;
  };

  template <typename Item, typename Getter>
  static MeanDifference compare(const std::vector<Item> &Before, const std::vector<Item> &After,
                                double ItsRisk, Getter Get, bool ByPairs = false) {
    auto Values = [&](const std::vector<Item> &Items) {
      std::vector<double> Result;
      Result.reserve(Items.size());
      for (const Item &One : Items)
        Result.push_back(static_cast<double>(Get(One)));
      return Result;
    };
    return ByPairs ? comparePairs(Values(Before), Values(After), ItsRisk)
                   : compareMeans(Values(Before), Values(After), ItsRisk);
  }
  template <typename Getter> MeanDifference ofRuns(Getter Get) const {
    return compare(Old, New, Risk, Get);
  }

  static double weightOf(const Change &One, uint64_t model::Figures::*Time) {
    auto Busy = [&](const model::Figures &Sum) {
      return static_cast<double>(Sum.*Time - std::min(Sum.*Time, Sum.Cpu.IdleNs));
    };
    return Busy(One.Old.Sum) + Busy(One.New.Sum) + 1;
  }

  static std::vector<FunctionRow> rowsOf(const std::vector<Run> &Runs, const FunctionRow &Sum,
                                         bool IsThere) {
    std::vector<FunctionRow> Rows;
    Rows.reserve(Runs.size());
    for (const Run &One : Runs)
      Rows.push_back(IsThere ? One.Rows.lookup(Sum.Fn) : FunctionRow());
    return Rows;
  }

  static void addRows(std::vector<FunctionRow> &Sums, const std::vector<FunctionRow> &Rows) {
    for (auto [Sum, Row] : llvm::zip(Sums, Rows))
      addTo(Sum, Row);
  }

  /// The waits of idle threads only measure how long the others took, so they are left out.
  TimeChange judgeTime(const Pair &Rows, bool IsTotal, double ItsRisk) const {
    auto Blocked = [](const FunctionRow &Row) {
      return Row.Sum.Cpu.BlockedNs - Row.Sum.Cpu.IdleNs;
    };
    auto TimeOf = [&](const FunctionRow &Row) {
      const model::Figures &Sum = Row.Sum;
      if (Found.LeavesOutWaits)
        return (IsTotal ? Sum.Cpu.TotalNs : Sum.Cpu.Ns) + Blocked(Row);
      return layout::remainderOf(IsTotal ? Sum.TotalNs : Sum.SelfNs, Sum.Cpu.IdleNs);
    };
    MeanDifference Time = compare(Rows.Old, Rows.New, ItsRisk, TimeOf, AreInPairs);
    // A thread that waits for another also waits while that one has no core.
    MeanDifference Waiting = compare(Rows.Old, Rows.New, ItsRisk, Blocked);
    double LongerNs = std::max(Time.Old, Time.New);
    double Noise = Time.Margin + std::clamp(Time.Spread, LeastDrift * LongerNs, Drift * LongerNs) +
                   ((WaitsChange + WallSpread) * std::max(Waiting.Old, Waiting.New));
    Noise = std::min(std::max(Noise, Floor), 1e18);
    return {wording::rounded(Time.Old), wording::rounded(Time.New), wording::rounded(Noise),
            Found.HasTimes && std::abs(Time.New - Time.Old) > Noise, /*IsOfSets=*/true};
  }

  /// A count that is the same in every run of each set is exact. One that is not may follow the
  /// clock, as a timer's does.
  void judgeCount(Change &One, const Pair &Rows, const Count &Figure, double ItsRisk) const {
    auto CountOf = [&](const FunctionRow &Row) { return Figure.of(Row); };
    MeanDifference Counted = compare(Rows.Old, Rows.New, ItsRisk, CountOf);
    auto RangeOf = [&](const std::vector<FunctionRow> &Set) {
      auto [Least, Most] =
          std::minmax_element(Set.begin(), Set.end(), [&](const auto &A, const auto &B) {
            return CountOf(A) < CountOf(B);
          });
      return static_cast<double>(CountOf(*Most) - CountOf(*Least));
    };
    double Noise = 0;
    if (double Range = std::max(RangeOf(Rows.Old), RangeOf(Rows.New)); Range != 0) {
      // If it did, it would vary about as much as the runs' lengths do.
      constexpr double Leeway = 3;
      double Larger = std::max(Counted.Old, Counted.New);
      double Following =
          std::min(Larger, Leeway * Counted.Spread / std::max(WallSpread, LeastDrift));
      Noise = 1 + Counted.Margin + (2 * Counted.Spread) +
              (std::max(WallChange, WaitsChange) * Following);
      // The middle runs often agree exactly, and then only the others show that it moves by a few.
      Noise = std::max(Noise, std::min(Range, LeastDrift * Larger));
    }
    Figure.In(One.Old) = wording::rounded(Counted.Old);
    Figure.In(One.New) = wording::rounded(Counted.New);
    One.CountNoise[&Figure - Counts] = wording::rounded(std::min(Noise, 1e18));
  }

  void judge(Change &One, const Pair &Rows, Risks Allowed) const {
    One.Self = judgeTime(Rows, /*IsTotal=*/false, Allowed.OfSelf);
    One.Total = judgeTime(Rows, /*IsTotal=*/true, Allowed.OfTotal);
    std::tie(One.Old.Sum.SelfNs, One.New.Sum.SelfNs) = std::tie(One.Self.OldNs, One.Self.NewNs);
    std::tie(One.Old.Sum.TotalNs, One.New.Sum.TotalNs) = std::tie(One.Total.OldNs, One.Total.NewNs);
    for (const Count *Figure : Found.Known)
      judgeCount(One, Rows, *Figure, Allowed.OfCounts / static_cast<double>(Found.Known.size()));
    if (One.Is == Fate::Same || One.Is == Fate::Changed)
      One.Is = isBeyondNoise(One, Found) ? Fate::Changed : Fate::Same;
  }

  std::vector<Run> Old;
  std::vector<Run> New;
  Comparison &Found;
  bool AreInPairs;
  double Drift = 0;
  // These three are shares of a run's wall time.
  double WallSpread = 0;
  double WallChange = 0;
  double WaitsChange = 0; // for a core
  double Floor = 0;
};

} // namespace

void judgeSets(const RunSet &Old, const RunSet &New, Comparison &Found) {
  Found.OldRuns = Old.size();
  Found.NewRuns = New.size();
  Judge(Old, New, Found).judgeAll();
  // What runs only now and then may be missing from a whole set by chance.
  llvm::erase_if(Found.Functions, [&](const Change &One) {
    return (One.Is == Fate::Added || One.Is == Fate::Removed) && !isBeyondNoise(One, Found);
  });
  Found.IsEvenlyScaled = isEvenlyScaled(Found);
}

} // namespace tally::analysis
