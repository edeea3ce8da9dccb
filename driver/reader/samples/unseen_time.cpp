// See unseen_time.h.

#include "driver/reader/samples/unseen_time.h"

namespace tally::reader {
namespace {

using layout::TimerState;

/// The self time of each node, if its calls cost what those of its function do on the whole. Of a
/// hot node, only the calls that were not timed count.
Amounts expectedTimes(llvm::ArrayRef<model::Path> Paths, llvm::ArrayRef<NodeTimer> Timers,
                      uint64_t CpuNs, const Evidence &Seen) {
  // A look or two must not decide what a call costs.
  constexpr uint64_t Doubt = 2;
  struct Sums {
    uint64_t Sightings = 0;
    uint64_t Calls = 0;
  };
  llvm::DenseMap<model::FunctionId, Sums> ByFunction;
  uint64_t AllSightings = Doubt;
  for (size_t Id = 0; Id < Timers.size(); ++Id) {
    uint64_t Sightings = Seen.CpuSamples[Id] + (Seen.BlockedNs[Id] == 0 ? Seen.Looks[Id] : 0);
    AllSightings += Sightings;
    Sums &Sum = ByFunction[Paths[Id].Fn];
    Sum.Sightings += Sightings;
    Sum.Calls += Paths[Id].Own.Calls;
  }
  Amounts Expected(Timers.size());
  for (size_t Id = 1; Id < Timers.size(); ++Id) {
    const Sums &Sum = ByFunction[Paths[Id].Fn];
    uint64_t Calls =
        Timers[Id].State == TimerState::On ? Paths[Id].Own.Calls : Timers[Id].UntimedCalls;
    Expected[Id] = scaled(scaled(CpuNs, Sum.Sightings, AllSightings), Calls, Sum.Calls);
  }
  return Expected;
}

/// Moves time from the nodes that offer it to those of the same group that claim it, as far as both
/// go. It takes what has moved off the offers.
void settleClaims(const std::vector<uint32_t> &Groups, Amounts &Offers, const Amounts &Claims,
                  Amounts &SelfNs) {
  Amounts Given = matchWithinGroups(Groups, Offers, Claims);
  Amounts Taken = matchWithinGroups(Groups, Claims, Offers);
  for (size_t Id = 0; Id < SelfNs.size(); ++Id) {
    SelfNs[Id] += Taken[Id] - Given[Id];
    Offers[Id] -= Given[Id];
  }
}

} // namespace

NodeTimer::NodeTimer(const layout::Node &Record, const PathFigures &Figures)
    : State(Record.Timer), CallsShared(Figures.CallsShared),
      UntimedCalls(excessOf(Figures.Calls, Figures.TimedCalls)),
      Unsettled(excessOf(Record.Owned, Record.Settled)), Owned(Record.Owned) {
  UnsettledNs = scaled(Figures.SelfNs, Unsettled, excessOf(Owned + Record.Received, Record.Lent));
}

void spreadUnseenTime(llvm::ArrayRef<model::Path> Paths, llvm::ArrayRef<NodeTimer> Timers,
                      uint64_t CpuNs, Evidence &Seen) {
  Amounts Expected = expectedTimes(Paths, Timers, CpuNs, Seen);
  std::vector<uint32_t> Owners(Timers.size());
  std::vector<bool> IsUncertain(Timers.size());
  Amounts Offers(Timers.size());
  Amounts Claims(Timers.size());
  for (uint32_t Id = 1; Id < Timers.size(); ++Id) {
    const NodeTimer &Timer = Timers[Id];
    uint32_t Owner = Owners[Id] = Timer.State == TimerState::On ? Id : Owners[Paths[Id].Parent];
    IsUncertain[Id] = Paths[Id].IsCut || IsUncertain[Paths[Id].Parent];
    uint64_t UnseenNs = scaled(Expected[Id], Timers[Owner].Unsettled, Timers[Owner].Owned);
    if (Owner == Id && Seen.BlockedNs[Id] == 0)
      Offers[Id] = excessOf(std::min(Timer.UnsettledNs, Seen.SelfNs[Id]), UnseenNs);
    else if (Timer.State == TimerState::Hot && Seen.Pools[Id] == Seen.Pools[Owner])
      Claims[Id] = UnseenNs;
  }
  settleClaims(Owners, Offers, Claims, Seen.SelfNs);

  // A shared node does not lie below its callers, and may have run for any of them.
  for (size_t Id = 1; Id < Timers.size(); ++Id) {
    Offers[Id] = Timers[Id].CallsShared ? Offers[Id] : 0;
    Claims[Id] = IsUncertain[Id] && Timers[Id].State == TimerState::Hot ? Expected[Id] : 0;
  }
  settleClaims(Seen.Pools, Offers, Claims, Seen.SelfNs);
}

} // namespace tally::reader
