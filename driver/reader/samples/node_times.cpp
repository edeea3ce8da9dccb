// See node_times.h.

#include "driver/reader/samples/node_times.h"

namespace tally::reader {
namespace {

template <typename Rule> Amounts forEachNode(const Evidence &Seen, Rule AmountOf) {
  Amounts Result(Seen.SelfNs.size());
  for (size_t Id = 0; Id < Result.size(); ++Id)
    Result[Id] = AmountOf(Id);
  return Result;
}

Amounts sumByPool(const Evidence &Seen, const Amounts &Each) {
  return sumByGroup(Seen.Pools, Each);
}

/// Shares Ns out by the first of the weights that are not all 0. Failing that, the root gets it.
void shareByFirst(uint64_t Ns, std::initializer_list<const Amounts *> Choices, Amounts &Into) {
  for (const Amounts *Weights : Choices)
    Ns = shareOut(Ns, *Weights, Into);
  Into.front() += Ns;
}

/// The kernel takes a few hundred samples a second at most, which say little about a short run.
/// But if the thread had a core whenever it wanted one, a node that never blocked ran for as long
/// as its wall time. Returns false, having done nothing, if the sums do not bear that out.
bool divideCpuByClock(const model::ThreadTimes &Sums, const Evidence &Seen, Amounts &Into) {
  constexpr uint64_t LeastCpuPerWait = 10;
  constexpr uint64_t PartsPerSlack = 20;
  Amounts Awake =
      forEachNode(Seen, [&](size_t Id) { return Seen.BlockedNs[Id] == 0 ? Seen.SelfNs[Id] : 0; });
  uint64_t AwakeNs = sumOf(Awake);
  uint64_t WantedNs = Sums.CpuNs + Sums.RunnableNs;
  if (Sums.RunnableNs > Sums.CpuNs / LeastCpuPerWait || AwakeNs == 0 ||
      AwakeNs > WantedNs + (WantedNs / PartsPerSlack))
    return false;
  uint64_t ClockedNs = scaled(Sums.CpuNs, AwakeNs, WantedNs);
  shareOut(ClockedNs, Awake, Into);
  // The rest was in the other nodes. Their samples count for more than their time awake, which is
  // a small difference of large numbers.
  Amounts Sleepers = forEachNode(Seen, [&](size_t Id) -> uint64_t {
    uint64_t Hint = excessOf(Seen.SelfNs[Id], Seen.BlockedNs[Id]) / 4;
    return Seen.BlockedNs[Id] == 0 ? 0 : Seen.CpuNs[Id] + Hint + 1;
  });
  shareByFirst(Sums.CpuNs - ClockedNs, {&Sleepers, &Awake}, Into);
  return true;
}

/// The time after a thread's last sample is in none. Where that is much, as in short threads, it
/// goes to the nodes whose wall time nothing explains.
void divideCpuBySamples(const model::ThreadTimes &Sums, const Evidence &Seen, Amounts &Into) {
  constexpr uint64_t PartsPerNegligible = 10;
  uint64_t UnseenNs = excessOf(Sums.CpuNs, sumOf(Seen.CpuNs));
  UnseenNs = UnseenNs > Sums.CpuNs / PartsPerNegligible ? UnseenNs : 0;
  Amounts Unexplained = forEachNode(Seen, [&](size_t Id) {
    return excessOf(Seen.SelfNs[Id], Seen.CpuNs[Id] + Seen.BlockedNs[Id]);
  });
  shareByFirst(UnseenNs, {&Unexplained, &Seen.CpuNs}, Into);
  shareByFirst(Sums.CpuNs - UnseenNs, {&Seen.CpuNs}, Into);
}

uint64_t meanOf(uint64_t A, uint64_t WorthOfA, uint64_t B, uint64_t WorthOfB) {
  return scaled(A, WorthOfA, WorthOfA + WorthOfB) + scaled(B, WorthOfB, WorthOfA + WorthOfB);
}

/// The two estimates err independently, so a mean of them is better than either. The watcher looks
/// less often as a run grows, so wall times stay as good as a fixed number of samples. Within a
/// pool they are only as good as its looks there, which in a late, short thread may be none.
void divideCpu(const model::ThreadTimes &Sums, const Evidence &Seen, NodeTimes &Into) {
  constexpr uint64_t WorthOfClock = 1500;
  Amounts Sampled(Seen.SelfNs.size());
  Amounts Clocked(Seen.SelfNs.size());
  divideCpuBySamples(Sums, Seen, Sampled);
  if (!divideCpuByClock(Sums, Seen, Clocked)) {
    Into.CpuNs = Sampled;
    return;
  }
  uint64_t AllSamples = sumOf(Seen.CpuSamples);
  Amounts OfPool = sumByPool(Seen, forEachNode(Seen, [&](size_t Id) {
                               return meanOf(Clocked[Id], WorthOfClock, Sampled[Id], AllSamples);
                             }));
  Amounts Looks = sumByPool(Seen, forEachNode(Seen, [&](size_t Id) {
                              return Seen.BlockedNs[Id] == 0 ? Seen.Looks[Id] : 0;
                            }));
  Amounts Samples = sumByPool(Seen, Seen.CpuSamples);
  Amounts Members = sumByPool(Seen, Amounts(Seen.SelfNs.size(), 1));
  Amounts AllClocked = sumByPool(Seen, Clocked);
  Amounts AllSampled = sumByPool(Seen, Seen.CpuNs);
  Amounts Mean = forEachNode(Seen, [&](size_t Id) {
    uint32_t Pool = Seen.Pools[Id];
    uint64_t Worth = AllClocked[Pool] != 0 ? std::min(Looks[Pool] + 1, WorthOfClock) : 0;
    Into.IsClocked[Id] = Members[Pool] == 1 ? AllSamples < WorthOfClock : Samples[Pool] < Worth;
    return meanOf(scaled(OfPool[Pool], Clocked[Id], AllClocked[Pool]), Worth,
                  scaled(OfPool[Pool], Seen.CpuNs[Id], AllSampled[Pool]), Samples[Pool]);
  });
  shareByFirst(Sums.CpuNs, {&Mean}, Into.CpuNs);
}

/// Moves to other nodes the CPU time that a pool's wall time cannot hold, and to none more than
/// MostOf.
template <typename Rule> void moveExcessCpu(const Evidence &Seen, Amounts &CpuNs, Rule MostOf) {
  Amounts Wall = sumByPool(Seen, Seen.SelfNs);
  Amounts Cpu = sumByPool(Seen, CpuNs);
  Amounts Excess = forEachNode(Seen, [&](size_t Id) {
    uint32_t Pool = Seen.Pools[Id];
    return CpuNs[Id] - scaled(CpuNs[Id], Wall[Pool], Cpu[Pool]);
  });
  Amounts Most = forEachNode(Seen, MostOf);
  Amounts MostOfPool = sumByPool(Seen, Most);
  Amounts Room = forEachNode(Seen, [&](size_t Id) {
    uint32_t Pool = Seen.Pools[Id];
    return scaled(Most[Id], excessOf(Wall[Pool], Cpu[Pool]), MostOfPool[Pool]);
  });
  uint64_t MovedNs = std::min(sumOf(Excess), sumOf(Room));
  Amounts Taken(CpuNs.size());
  shareOut(MovedNs, Excess, Taken);
  shareOut(MovedNs, Room, CpuNs);
  CpuNs = forEachNode(Seen, [&](size_t Id) { return CpuNs[Id] - Taken[Id]; });
}

/// A node that mostly sleeps has much room, but is the last to get any.
void limitCpuToWall(const Evidence &Seen, Amounts &CpuNs) {
  moveExcessCpu(Seen, CpuNs, [&](size_t Id) {
    return Seen.BlockedNs[Id] == 0 ? excessOf(Seen.SelfNs[Id], CpuNs[Id]) : CpuNs[Id];
  });
  moveExcessCpu(Seen, CpuNs, [&](size_t Id) { return excessOf(Seen.SelfNs[Id], CpuNs[Id]); });
}

/// A node has lasted at least as long as it ran. The others in its pool make up for that.
Amounts raiseWallToCpu(const Evidence &Seen, const Amounts &CpuNs) {
  Amounts Lack = forEachNode(Seen, [&](size_t Id) {
    return Seen.IsSwitchedOff[Id] ? 0 : excessOf(CpuNs[Id], Seen.SelfNs[Id]);
  });
  Amounts Spare =
      forEachNode(Seen, [&](size_t Id) { return excessOf(Seen.SelfNs[Id], CpuNs[Id]); });
  Amounts Gained = matchWithinGroups(Seen.Pools, Lack, Spare);
  Amounts Lost = matchWithinGroups(Seen.Pools, Spare, Lack);
  return forEachNode(Seen, [&](size_t Id) { return Seen.SelfNs[Id] + Gained[Id] - Lost[Id]; });
}

/// Blocked time goes first to the nodes that were seen to block, as far as they have room for it.
void divideBlocked(const model::ThreadTimes &Sums, const Evidence &Seen, NodeTimes &Into) {
  Amounts Room =
      forEachNode(Seen, [&](size_t Id) { return excessOf(Seen.SelfNs[Id], Into.CpuNs[Id]); });
  Amounts OfSleepers =
      forEachNode(Seen, [&](size_t Id) { return Seen.BlockedNs[Id] != 0 ? Room[Id] : 0; });
  // The others' time off the core may well be a wait for one, which grows with their CPU time.
  Amounts OfOthers = forEachNode(Seen, [&](size_t Id) {
    uint64_t WaitNs = scaled(Sums.RunnableNs, Into.CpuNs[Id], Sums.CpuNs);
    return Seen.BlockedNs[Id] == 0 ? excessOf(Room[Id], WaitNs) : 0;
  });
  uint64_t SeenNs = std::min(Sums.BlockedNs, sumOf(OfSleepers));
  shareOut(SeenNs, OfSleepers, Into.BlockedNs);
  shareByFirst(Sums.BlockedNs - SeenNs, {&OfOthers, &Seen.BlockedNs, &Room}, Into.BlockedNs);
}

} // namespace

NodeTimes divideAmongNodes(const model::ThreadTimes &Sums, Evidence Seen) {
  Amounts Zeros(Seen.SelfNs.size());
  NodeTimes Result{Zeros, Zeros, Zeros, Zeros, std::vector<bool>(Zeros.size())};
  divideCpu(Sums, Seen, Result);
  limitCpuToWall(Seen, Result.CpuNs);
  Result.SelfNs = Seen.SelfNs = raiseWallToCpu(Seen, Result.CpuNs);
  divideBlocked(Sums, Seen, Result);
  Amounts Left = forEachNode(Seen, [&](size_t Id) {
    return excessOf(Seen.SelfNs[Id], Result.CpuNs[Id] + Result.BlockedNs[Id]);
  });
  shareByFirst(Sums.RunnableNs, {&Left, &Result.CpuNs}, Result.RunnableNs);
  return Result;
}

} // namespace tally::reader
