// See scarce_samples.h.
//
// A function is taken to cost its work, which is its calls and those that it makes, times a rate.
// The rates of functions are spread exponentially around the thread's usual one, but a few have
// loops and can cost anything. The estimate is the mean of that, given the samples.

#include "driver/reader/light/scarce_samples.h"

#include "driver/reader/light/light_times.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace tally::reader {
namespace {

using model::FunctionId;
using model::Path;
using model::PathId;

constexpr uint64_t FewestSamples = 64;
/// Where calls take longer than this, their number says little about the time.
constexpr double MostNsPerCall = 20;
constexpr double ChanceOfLoop = 0.003;
/// Less than this part of a sample is not worth a path.
constexpr double LeastGain = 0.01;

struct Row {
  double Work = 0;
  uint64_t CpuNs = 0;
  double Samples = 0; // CpuNs, in samples
  double Estimate = 0;
  std::vector<PathId> Paths;
  bool HasTimers = false;
  FunctionId BusiestCaller = model::Unprobed;
  uint64_t CallsOfBusiest = 0;
};

class Evener {
public:
  Evener(const CatalogAccess &Code, model::Thread &Thread) : Paths(Thread.Paths) {
    for (const Path &Part : Paths)
      if (Part.IsPathless && !Code.function(Part.Fn).IsNative)
        Rows.insert({Part.Fn, {}});
    readPaths();
    readCalls(Thread.Calls);
  }

  void run(double ShareOfReport) {
    if (Samples < FewestSamples || CpuNs == 0)
      return;
    double NsPerSample = static_cast<double>(CpuNs) / static_cast<double>(Samples);
    for (Row &One : llvm::make_second_range(Rows))
      One.Samples = static_cast<double>(One.CpuNs) / NsPerSample;
    estimate(MostNsPerCall / NsPerSample);
    Amounts Offers(Paths.size());
    Amounts Claims(Paths.size());
    for (auto &[Fn, One] : Rows) {
      double Gain = One.HasTimers ? 0 : ShareOfReport * (One.Estimate - One.Samples);
      if (std::abs(Gain) < LeastGain || pathOf(Fn, 0) == 0)
        continue;
      Offers.resize(Paths.size());
      Claims.resize(Paths.size());
      divide(static_cast<uint64_t>(std::abs(Gain) * NsPerSample), One, Gain < 0 ? Offers : Claims);
    }
    Offers.resize(Paths.size());
    Claims.resize(Paths.size());
    for (auto [Part, Offer] : llvm::zip(Paths, Offers))
      Offer = std::min({Offer, Part.Own.Cpu.Ns, Part.Own.SelfNs});
    std::vector<uint32_t> OneGroup(Paths.size());
    moveSelfTimes(matchWithinGroups(OneGroup, Offers, Claims),
                  matchWithinGroups(OneGroup, Claims, Offers), Paths);
  }

private:
  /// Time must not leave or enter a path that has a timer, as a region's does.
  void readPaths() {
    std::vector<bool> IsBelowTimer(Paths.size());
    for (PathId Id = 1; Id < Paths.size(); ++Id) {
      const Path &Part = Paths[Id];
      IsBelowTimer[Id] = IsBelowTimer[Part.Parent] || !Part.Own.TotalIsEstimated || Part.IsCut;
      auto Found = Rows.find(Part.Fn);
      if (Found == Rows.end() || Part.IsPathless)
        continue;
      Row &One = Found->second;
      One.HasTimers |= IsBelowTimer[Id];
      One.Paths.push_back(Id);
      One.CpuNs += Part.Own.Cpu.Ns;
      CpuNs += Part.Own.Cpu.Ns;
      Samples += Part.Own.Cpu.Samples;
    }
  }

  void readCalls(llvm::ArrayRef<model::Call> Calls) {
    for (const model::Call &Made : Calls) {
      FunctionId Caller = Paths[Made.Caller].Fn;
      FunctionId Callee = Paths[Made.Callee].Fn;
      for (FunctionId End : {Caller, Callee})
        if (auto Found = Rows.find(End); Found != Rows.end())
          Found->second.Work += static_cast<double>(Made.Calls);
      if (auto Found = Rows.find(Callee);
          Found != Rows.end() && Caller != Callee && Made.Calls > Found->second.CallsOfBusiest) {
        Found->second.BusiestCaller = Caller;
        Found->second.CallsOfBusiest = Made.Calls;
      }
    }
  }

  /// Rates are in samples for each call. The usual one is that of the functions which it explains.
  void estimate(double HighestRate) {
    constexpr int Rounds = 8;
    double Rate = HighestRate;
    for (int Round = 0; Round < Rounds; ++Round) {
      double ExplainedSamples = 0;
      double ExplainedWork = 1;
      for (Row &One : llvm::make_second_range(Rows)) {
        double Expected = Rate * One.Work;
        double Trust = Expected / (1 + Expected);
        double IfUsual = std::pow(Trust, One.Samples) / (1 + Expected);
        double IfLoop = ChanceOfLoop / std::pow(std::max(One.Samples, 1.0), 2);
        double IsUsual = One.Samples == 0 ? 1 : IfUsual / (IfUsual + IfLoop);
        One.Estimate = (IsUsual * (1 + One.Samples) * Trust) + ((1 - IsUsual) * One.Samples);
        ExplainedSamples += IsUsual * One.Samples;
        ExplainedWork += IsUsual * One.Work;
      }
      Rate = std::min(ExplainedSamples / ExplainedWork, HighestRate);
    }
  }

  /// The function's path with the most time. If it has none, it gets one below its busiest caller.
  /// 0 if that cannot be done.
  PathId pathOf(FunctionId Fn, unsigned Depth) {
    constexpr unsigned MostDepth = 16;
    auto Found = Rows.find(Fn);
    if (Found == Rows.end() || Found->second.HasTimers || Depth == MostDepth)
      return 0;
    Row &One = Found->second;
    if (!One.Paths.empty())
      return *std::max_element(One.Paths.begin(), One.Paths.end(), [&](PathId A, PathId B) {
        return Paths[A].Own.TotalNs < Paths[B].Own.TotalNs;
      });
    PathId Parent = pathOf(One.BusiestCaller, Depth + 1);
    if (Parent == 0)
      return 0;
    One.Paths.push_back(Paths.size());
    model::Figures &Own = Paths.emplace_back(Path{Fn, Parent, {}}).Own;
    Own.AllTimed = false;
    Own.SelfIsEstimated = Own.TotalIsEstimated = Own.LacksCount = Own.LacksCountsBelow = true;
    return One.Paths.back();
  }

  /// Among the function's paths, by their time or else by their calls.
  void divide(uint64_t Ns, const Row &One, Amounts &Into) const {
    Amounts Weights;
    for (PathId Id : One.Paths)
      Weights.push_back(One.CpuNs != 0 ? Paths[Id].Own.Cpu.Ns : Paths[Id].Own.Calls + 1);
    Amounts Shares(Weights.size());
    shareOut(Ns, Weights, Shares);
    for (auto [Id, Share] : llvm::zip(One.Paths, Shares))
      Into[Id] = Share;
  }

  std::vector<Path> &Paths;
  llvm::MapVector<FunctionId, Row> Rows; // of the light functions
  uint64_t CpuNs = 0;                    // of those, like the next
  uint64_t Samples = 0;
};

} // namespace

void evenOutScarceSamples(double ShareOfReport, const CatalogAccess &Code, model::Thread &Thread) {
  if (Thread.IsTimed && ShareOfReport >= LeastGain)
    Evener(Code, Thread).run(ShareOfReport);
}

} // namespace tally::reader
