// Pairs the functions of two profiles, and tells a change of time from noise.

#include "driver/analysis/comparison.h"

#include "driver/analysis/matching.h"
#include "rt/format/wording.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace tally::analysis {
namespace {

// An estimate must differ by this many standard errors. A table has many rows, and a thread that
// loses its core makes some samples count for far more than others.
constexpr double StandardErrors = 4;
// One run of each side cannot show how even exact times vary, so a change must also exceed these.
constexpr double ShareOfItself = 0.1;
constexpr double ShareOfRun = 0.01;
constexpr double SmallestChangeNs = 1e6;

struct Side {
  std::vector<FunctionRow> Rows;
  FunctionsOf Functions;
  double NsPerSample = 0;
  uint64_t LongestProcessNs = 0;
  double RunnableShare = 0; // of the time in which its threads could have run
  bool IsTimed = true;
  bool HasHeap = true;
};

Side sideOf(const ComparedProfile &Profile, const Query &Wanted) {
  std::vector<const model::Thread *> Threads = threadsOf(Profile.Whole);
  Side Result{Selector(Wanted.withAllRows(), Profile.Names).functions(Threads).Rows,
              {Profile.Whole.Code, {}}};
  // A stall is the machine's doing, not the program's.
  llvm::erase_if(Result.Rows, [&](const FunctionRow &Row) {
    return Profile.Names.symbol(Row.Fn) == model::StalledName;
  });
  model::ThreadTimes Sums = timesOf(Threads);
  Result.RunnableShare = wording::shareOf(Sums.RunnableNs, Sums.CpuNs + Sums.RunnableNs);
  for (const FunctionRow &Row : Result.Rows)
    Result.Functions.Ids.push_back(Row.Fn);
  for (const model::Process &One : Profile.Whole.Processes) {
    Result.IsTimed &= One.Mode != layout::Timing::Off;
    Result.HasHeap &= One.Heap.IsOn;
  }
  Result.LongestProcessNs = longestWallNsOf(Profile.Whole);
  double Samples = 0;
  double SampledNs = 0;
  for (const model::Thread *Thread : Threads)
    for (const model::Path &Path : Thread->Paths)
      if (Path.Own.SelfIsEstimated) {
        Samples += static_cast<double>(Path.Own.SelfSamples);
        SampledNs += static_cast<double>(Path.Own.SelfNs);
      }
  Result.NsPerSample = SampledNs / std::max(Samples, 1.0);
  return Result;
}

struct Time {
  uint64_t Ns;
  uint64_t Samples;
  bool IsEstimated;
  uint64_t RunnableNs; // as far as it is known
};

Time selfOf(const model::Figures &Sum) {
  return {Sum.SelfNs, Sum.SelfSamples, Sum.SelfIsEstimated, Sum.Cpu.RunnableNs};
}

Time totalOf(const model::Figures &Sum) {
  return {Sum.TotalNs, Sum.TotalSamples, Sum.TotalIsEstimated, Sum.Cpu.RunnableNs};
}

/// The standard error of a count of N samples is the square root of N. One is added to N, since a
/// function with no samples may still have taken time.
double standardError(Time One, const Side &Of) {
  auto Samples = static_cast<double>(One.Samples);
  double NsPerSample = static_cast<double>(One.Ns) / std::max(Samples, 1.0);
  return One.IsEstimated ? std::max(NsPerSample, Of.NsPerSample) * std::sqrt(Samples + 1) : 0;
}

/// How much of the time may have been a wait for a core, which another run would not have.
double waitForCore(Time One, const Side &Of) {
  return std::max(static_cast<double>(One.RunnableNs),
                  Of.RunnableShare * static_cast<double>(One.Ns));
}

TimeChange judge(Time Before, Time After, const Side &Old, const Side &New) {
  double Noise = std::max(
      {StandardErrors * std::hypot(standardError(Before, Old), standardError(After, New)),
       ShareOfItself * static_cast<double>(std::max(Before.Ns, After.Ns)),
       ShareOfRun * static_cast<double>(std::max(Old.LongestProcessNs, New.LongestProcessNs)),
       SmallestChangeNs});
  // A wait for a core stretches a time and its noise alike, and is noise itself.
  auto LongerNs = static_cast<double>(std::max<uint64_t>({Before.Ns, After.Ns, 1}));
  double WaitNs =
      std::min(After.Ns > Before.Ns ? waitForCore(After, New) : waitForCore(Before, Old), LongerNs);
  Noise = WaitNs + std::max(Noise * (1 - (WaitNs / LongerNs)), SmallestChangeNs);
  auto NoiseNs = static_cast<uint64_t>(std::min(Noise, 1e18));
  return {Before.Ns, After.Ns, NoiseNs,
          Old.IsTimed && New.IsTimed && distance(Before.Ns, After.Ns) > NoiseNs};
}

std::vector<Change> pairRows(const Side &Old, const Side &New) {
  auto NewOf = matchFunctions(Old.Functions, New.Functions);
  std::vector<Change> Pairs;
  // Only a timed profile has a row for [unprobed], so that row never counts as added or removed.
  const auto AddUnmatched = [&](const FunctionRow &Row, Fate Is) -> Change & {
    Pairs.emplace_back().Is = Row.Fn == model::Unprobed ? Fate::Same : Is;
    return Pairs.back();
  };
  llvm::DenseMap<model::FunctionId, size_t> Positions;
  for (const FunctionRow &Row : New.Rows) {
    Positions[Row.Fn] = Pairs.size();
    AddUnmatched(Row, Fate::Added).New = Row;
  }
  for (const FunctionRow &Row : Old.Rows) {
    if (auto Found = NewOf.find(Row.Fn); Found != NewOf.end()) {
      Change &Pair = Pairs[Positions[Found->second]];
      Pair.Is = Fate::Same;
      Pair.Old = Row;
    } else {
      AddUnmatched(Row, Fate::Removed).Old = Row;
    }
  }
  return Pairs;
}

} // namespace

void addTo(FunctionRow &Sum, const FunctionRow &More) {
  Sum.Sum += More.Sum;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Sum.Made[Kind] += More.Made[Kind];
}

double impactOf(const Change &One) {
  const model::Figures &Old = One.Old.Sum;
  const model::Figures &New = One.New.Sum;
  double OfTime = One.Self.IsReal ? static_cast<double>(distance(Old.SelfNs, New.SelfNs)) : 0;
  if (!One.hasChanged(Counts[0]) || model::isOnlySampled(Old) || model::isOnlySampled(New))
    return OfTime;
  // Even a call that no timer or sample has seen takes some time.
  double NsPerCall =
      std::max(wording::shareOf(Old.SelfNs + New.SelfNs, Old.Calls + New.Calls), 1.0);
  return std::max(OfTime, NsPerCall * static_cast<double>(distance(Old.Calls, New.Calls)));
}

bool isEvenlyScaled(const Comparison &Found) {
  constexpr double SameCalls = 0.01;
  const Change &Sum = Found.Sum;
  if (!Sum.Self.IsReal || Sum.Self.OldNs == 0 ||
      static_cast<double>(distance(Sum.Old.Sum.Calls, Sum.New.Sum.Calls)) >
          SameCalls * static_cast<double>(Sum.Old.Sum.Calls))
    return false;
  double Factor = static_cast<double>(Sum.Self.NewNs) / static_cast<double>(Sum.Self.OldNs);
  return llvm::all_of(Found.Functions, [&](const Change &One) {
    const TimeChange &Self = One.Self;
    double Unexplained =
        static_cast<double>(Self.NewNs) - (Factor * static_cast<double>(Self.OldNs));
    bool IsMostOfIt =
        distance(Self.OldNs, Self.NewNs) > distance(Sum.Self.OldNs, Sum.Self.NewNs) / 2;
    return !IsMostOfIt &&
           std::abs(Unexplained) <= std::max(Factor, 1.0) * static_cast<double>(Self.NoiseNs);
  });
}

Comparison compare(const ComparedProfile &OldProfile, const ComparedProfile &NewProfile,
                   const Query &Wanted) {
  Side Old = sideOf(OldProfile, Wanted);
  Side New = sideOf(NewProfile, Wanted);
  Comparison Result;
  Result.HasTimes = Old.IsTimed && New.IsTimed;
  Result.HasHeap = Old.HasHeap && New.HasHeap;
  for (const Count &One : Counts)
    if (!One.IsOfHeap || Result.HasHeap)
      Result.Known.push_back(&One);

  Result.Functions = pairRows(Old, New);
  for (Change &One : Result.Functions) {
    One.Self = judge(selfOf(One.Old.Sum), selfOf(One.New.Sum), Old, New);
    One.Total = judge(totalOf(One.Old.Sum), totalOf(One.New.Sum), Old, New);
    auto Differs = [&](const Count *Figure) { return One.hasChanged(*Figure); };
    if (One.Is == Fate::Same &&
        (One.Self.IsReal || One.Total.IsReal || llvm::any_of(Result.Known, Differs)))
      One.Is = Fate::Changed;
    addTo(Result.Sum.Old, One.Old);
    addTo(Result.Sum.New, One.New);
  }
  // It is a matter of chance whether samples see a function that hardly runs.
  llvm::erase_if(Result.Functions, [](const Change &One) {
    bool IsOneSided = One.Is == Fate::Added || One.Is == Fate::Removed;
    return IsOneSided && model::isOnlySampled((One.Is == Fate::Added ? One.New : One.Old).Sum) &&
           !One.Self.IsReal && !One.Total.IsReal;
  });
  // Sampling only divides measured time among functions, so the sum over all functions is exact.
  if (!Wanted.hasFilters())
    Result.Sum.Old.Sum.SelfIsEstimated = Result.Sum.New.Sum.SelfIsEstimated = false;
  Result.Sum.Self = judge(selfOf(Result.Sum.Old.Sum), selfOf(Result.Sum.New.Sum), Old, New);
  Result.IsEvenlyScaled = isEvenlyScaled(Result);
  return Result;
}

} // namespace tally::analysis
