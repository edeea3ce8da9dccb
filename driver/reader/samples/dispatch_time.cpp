// See dispatch_time.h.

#include "driver/reader/samples/dispatch_time.h"

namespace tally::reader {
namespace {

/// So many samples in a function count for as much as what the whole thread's say of it.
constexpr double WorthOfThread = 16;

struct Dispatch {
  const model::Call *Made;
  double Surprises; // the calls that would be guessed wrong if targets came at random
};

std::vector<Dispatch> findDispatches(const model::Thread &Thread) {
  auto HasTargets = [](const model::Call &Made) {
    return Made.Kind == CallKind::Virtual || Made.Kind == CallKind::Indirect;
  };
  llvm::DenseMap<std::pair<model::PathId, model::SiteId>, uint64_t> SiteCalls;
  for (const model::Call &Made : Thread.Calls)
    if (HasTargets(Made))
      SiteCalls[{Made.Caller, Made.From}] += Made.Calls;
  std::vector<Dispatch> All;
  for (const model::Call &Made : Thread.Calls)
    if (HasTargets(Made) && !Thread.Paths[Made.Caller].IsPathless) {
      double Share = partOf(Made.Calls, SiteCalls[{Made.Caller, Made.From}]);
      if (Share < 1)
        All.push_back({&Made, static_cast<double>(Made.Calls) * (1 - Share)});
    }
  return All;
}

/// What each dispatch has cost. One site's targets may follow a pattern and another's not, so each
/// function has a price of its own, as far as its samples tell.
Amounts costsOf(llvm::ArrayRef<Dispatch> All, const DispatchSamples &Found,
                const model::Thread &Thread) {
  llvm::DenseMap<model::FunctionId, double> ByCaller;
  double Surprises = 0;
  for (const Dispatch &One : All) {
    ByCaller[Thread.Paths[One.Made->Caller].Fn] += One.Surprises;
    Surprises += One.Surprises;
  }
  double UsualNs = static_cast<double>(Found.CpuNs) / std::max(Surprises, 1.0);
  double WorthNs =
      WorthOfThread * static_cast<double>(Found.CpuNs) / static_cast<double>(Found.Count);
  Amounts Costs;
  for (const Dispatch &One : All) {
    model::FunctionId Caller = Thread.Paths[One.Made->Caller].Fn;
    double SeenOverUsual = (WorthNs + static_cast<double>(Found.CpuNsByCaller.lookup(Caller))) /
                           (WorthNs + (UsualNs * ByCaller[Caller]));
    double WaitNs = std::max((UsualNs * SeenOverUsual) - Found.RoutineNs, 0.0);
    Costs.push_back(static_cast<uint64_t>(One.Surprises * WaitNs));
  }
  return Costs;
}

} // namespace

void handOnDispatchTime(const DispatchSamples &Found, const model::Thread &Thread, Evidence &Seen) {
  constexpr uint64_t FewestSamples = 8;
  if (Found.Count < FewestSamples || Found.CpuNs == 0)
    return;
  std::vector<Dispatch> All = findDispatches(Thread);
  Amounts Costs = costsOf(All, Found, Thread);
  Amounts Claimed(Seen.SelfNs.size());
  for (size_t At = 0; At < All.size(); ++At)
    Claimed[All[At].Made->Caller] += Costs[At];
  const Amounts SelfNs = Seen.SelfNs;
  const Amounts CpuNs = Seen.CpuNs;
  for (size_t At = 0; At < All.size(); ++At) {
    model::PathId From = All[At].Made->Caller;
    model::PathId To = All[At].Made->Callee;
    if (Seen.Pools[From] != Seen.Pools[To] || Seen.IsSwitchedOff[To] || SelfNs[From] == 0)
      continue;
    // The caller has also had work of its own to do.
    uint64_t Ns = scaled(Costs[At], SelfNs[From] / 4 * 3, Claimed[From]);
    uint64_t SampledNs = scaled(CpuNs[From], Ns, SelfNs[From]);
    Seen.SelfNs[From] -= Ns;
    Seen.SelfNs[To] += Ns;
    Seen.CpuNs[From] -= SampledNs;
    Seen.CpuNs[To] += SampledNs;
  }
}

} // namespace tally::reader
