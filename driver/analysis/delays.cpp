// See delays.h.

#include "driver/analysis/delays.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {
namespace {

/// The first of those with the most.
template <typename Key> std::pair<Key, uint64_t> largestOf(const std::map<Key, uint64_t> &Sums) {
  std::pair<Key, uint64_t> Largest = {};
  for (const auto &Entry : Sums)
    if (Entry.second > Largest.second)
      Largest = Entry;
  return Largest;
}

} // namespace

model::Activity DelaySums::mainActivity(std::optional<int32_t> Rank) const {
  std::map<model::FunctionId, uint64_t> ByFunction;
  std::map<model::FunctionId, std::map<model::FunctionId, uint64_t>> ByCallee;
  for (const auto &[Key, Ns] : Sums) {
    auto [Late, Fn, Callee] = Key;
    if (Fn != model::Unprobed && Late == Rank.value_or(Late)) {
      ByFunction[Fn] += Ns;
      ByCallee[Fn][Callee] += Ns;
    }
  }
  auto [Fn, Ns] = largestOf(ByFunction);
  auto [Callee, CalleeNs] = largestOf(ByCallee[Fn]);
  return {Fn, CalleeNs > Ns / 2 ? Callee : model::Unprobed};
}

Latecomer DelaySums::latecomer() const {
  std::map<int32_t, uint64_t> ByRank;
  for (const auto &[Key, Ns] : Sums)
    ByRank[std::get<0>(Key)] += Ns;
  auto [Rank, Ns] = largestOf(ByRank);
  return Ns == 0 ? Latecomer()
                 : Latecomer{Rank, Ns, mainActivity(Rank), mainActivity(std::nullopt)};
}

std::optional<Efficiencies> efficienciesOf(const model::Profile &Whole) {
  double MeanWorkNs = 0;
  uint64_t MostWorkNs = 0;
  uint64_t IdealNs = 0;
  uint64_t RunNs = 0;
  uint64_t UnmeasuredNs = 0;
  for (const model::Rank &One : Whole.Ranks) {
    if (!Whole.Processes[One.LastProcess].Mpi.Life)
      return std::nullopt;
    MeanWorkNs += static_cast<double>(One.WorkNs) / static_cast<double>(Whole.Ranks.size());
    MostWorkNs = std::max(MostWorkNs, One.WorkNs);
    IdealNs = std::max(IdealNs, One.WorkNs + One.WaitingNs);
    RunNs = std::max(RunNs, One.ActiveNs);
    UnmeasuredNs += One.UnmeasuredNs / Whole.Ranks.size();
  }
  if (MostWorkNs == 0)
    return std::nullopt;
  auto Over = [](auto Part, uint64_t All) {
    return static_cast<double>(Part) / static_cast<double>(All);
  };
  return Efficiencies{Over(MeanWorkNs, RunNs), Over(MeanWorkNs, MostWorkNs),
                      Over(MostWorkNs, IdealNs), Over(IdealNs, RunNs),
                      waitingIsEstimated(UnmeasuredNs, RunNs)};
}

} // namespace tally::analysis
