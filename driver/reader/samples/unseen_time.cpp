// See unseen_time.h.

#include "driver/reader/samples/unseen_time.h"

#include "driver/reader/samples/shared_totals.h"

namespace tally::reader {
namespace {

using layout::TimerState;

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

void Experience::learnFrom(llvm::ArrayRef<model::Path> Paths, const model::ThreadTimes &Sums,
                           const Evidence &Seen) {
  AllCpuNs += Sums.CpuNs;
  for (size_t Id = 0; Id < Seen.SelfNs.size(); ++Id) {
    OfFunction &Sum = Functions[Paths[Id].Fn];
    Sum.Calls += Paths[Id].Own.Calls;
    Sum.CpuNs += Seen.CpuNs[Id];
    Sum.BlockedNs += Seen.BlockedNs[Id];
    uint64_t Sightings = Seen.CpuSamples[Id] + (Sum.BlockedNs == 0 ? Seen.Looks[Id] : 0);
    Sum.Sightings += Sightings;
    AllSightings += Sightings;
  }
}

uint64_t Experience::costOf(model::FunctionId Fn, uint64_t Calls) const {
  // A look or two must not decide what a call costs.
  constexpr uint64_t Doubt = 2;
  OfFunction Sum = Functions.lookup(Fn);
  return scaled(scaled(AllCpuNs, Sum.Sightings, AllSightings + Doubt), Calls, Sum.Calls);
}

bool Experience::mostlyBlocks(model::FunctionId Fn) const {
  OfFunction Sum = Functions.lookup(Fn);
  return Sum.BlockedNs > Sum.CpuNs;
}

void placeUnseenSleeps(llvm::ArrayRef<model::Path> Paths, uint64_t BlockedNs,
                       const Experience &Known, Evidence &Seen) {
  Amounts Room(Seen.SelfNs.size());
  for (size_t Id = 0; Id < Room.size(); ++Id)
    if (Known.mostlyBlocks(Paths[Id].Fn))
      Room[Id] = excessOf(Seen.SelfNs[Id], Seen.CpuNs[Id] + Seen.BlockedNs[Id]);
  shareOut(std::min(excessOf(BlockedNs, sumOf(Seen.BlockedNs)), sumOf(Room)), Room, Seen.BlockedNs);
}

void spreadUnseenTime(llvm::ArrayRef<model::Path> Paths, llvm::ArrayRef<NodeTimer> Timers,
                      const Experience &Known, Evidence &Seen) {
  Amounts Expected(Timers.size());
  std::vector<uint32_t> Owners(Timers.size());
  Amounts Offers(Timers.size());
  Amounts Claims(Timers.size());
  for (uint32_t Id = 1; Id < Timers.size(); ++Id) {
    const NodeTimer &Timer = Timers[Id];
    uint32_t Owner = Owners[Id] = Timer.State == TimerState::On ? Id : Owners[Paths[Id].Parent];
    // The timed calls of a hot node have their time already.
    Expected[Id] =
        Known.costOf(Paths[Id].Fn, Owner == Id ? Paths[Id].Own.Calls : Timer.UntimedCalls);
    uint64_t UnseenNs = scaled(Expected[Id], Timers[Owner].Unsettled, Timers[Owner].Owned);
    if (Owner == Id && Seen.BlockedNs[Id] == 0)
      Offers[Id] = excessOf(std::min(Timer.UnsettledNs, Seen.SelfNs[Id]), UnseenNs);
    else if (Timer.State == TimerState::Hot && Seen.Pools[Id] == Seen.Pools[Owner])
      Claims[Id] = UnseenNs;
  }
  settleClaims(Owners, Offers, Claims, Seen.SelfNs);

  // A shared node does not lie below its callers, and may have run for any of them.
  std::vector<bool> IsUncertain = findUncertainPaths(Paths);
  for (size_t Id = 1; Id < Timers.size(); ++Id) {
    Offers[Id] = Timers[Id].CallsShared ? Offers[Id] : 0;
    Claims[Id] = IsUncertain[Id] && Timers[Id].State == TimerState::Hot ? Expected[Id] : 0;
  }
  settleClaims(Seen.Pools, Offers, Claims, Seen.SelfNs);
}

} // namespace tally::reader
