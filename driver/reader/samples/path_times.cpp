// See path_times.h.

#include "driver/reader/samples/path_times.h"

#include "driver/reader/samples/node_times.h"
#include "rt/format/recursion.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace tally::reader {
namespace {

using model::Path;
using model::PathId;

/// Looks at blocked threads are not counted, but they are at most this far apart.
constexpr uint64_t NsPerLook = 16'000'000;

class Settler {
public:
  Settler(ThreadSightings Seen, model::Thread &Thread)
      : Seen(std::move(Seen)), Thread(Thread), Paths(Thread.Paths),
        Nodes(this->Seen.StalledNs.size()) {}

  void run(llvm::function_ref<model::FunctionId()> StallRow, Experience &Known) {
    model::Figures Stall = takeOutStalls();
    model::ThreadTimes Sums = Thread.Times;
    Sums.RunnableNs -= Stall.Cpu.RunnableNs;
    Sums.BlockedNs -= Stall.Cpu.BlockedNs;
    Evidence Measured = evidence();
    Amounts Before = Measured.SelfNs;
    Known.learnFrom(Paths, Sums, Measured);
    placeUnseenSleeps(Paths, Sums.BlockedNs, Known, Measured);
    spreadUnseenTime(Paths, Seen.Timers, Known, Measured);
    handOnDispatchTime(Seen.Dispatches, Thread, Measured);
    Times = divideAmongNodes(Sums, Measured);
    reviseSelfTimes(Before);
    Amounts CutCpuNs = cpuOfCutCallees();
    for (size_t Id = 1; Id < Nodes; ++Id) {
      Seen.MovedNs[Id] = std::min(Seen.MovedNs[Id], Times.CpuNs[Id]);
      Times.CpuNs[Id] -= Seen.MovedNs[Id];
      ProbesCpuNs += Seen.MovedNs[Id];
    }

    llvm::stable_sort(
        Seen.All, [](const Sighting &A, const Sighting &B) { return A.Where.Node < B.Where.Node; });
    llvm::ArrayRef<Sighting> Rest = Seen.All;
    for (PathId Id = 0; Id < Nodes; ++Id) {
      auto Own = Rest.take_while([&](const Sighting &One) { return One.Where.Node == Id; });
      Rest = Rest.drop_front(Own.size());
      settleNode(Id, Own, Times.IsClocked[Id] && Measured.BlockedNs[Id] == 0);
    }
    addCpu({0, 0}, ProbesCpuNs, 0);
    addUp(CutCpuNs);
    if (Stall.SelfNs != 0)
      Paths.push_back({StallRow(), 0, Stall, Stall.TotalNs});
  }

private:
  /// A stall says nothing about the code that happened to be running, or about its callers.
  model::Figures takeOutStalls() {
    model::Figures Stall;
    Amounts Below(Nodes);
    for (size_t Id = Nodes; Id-- > 0;) {
      Path &Node = Paths[Id];
      uint64_t Ns = std::min(Seen.StalledNs[Id], Node.Own.SelfNs);
      Stall.SelfNs += Ns;
      Node.Own.SelfNs -= Ns;
      Below[Id] += Ns;
      Node.Own.TotalNs = excessOf(Node.Own.TotalNs, Below[Id]);
      Node.FunctionTotalNs = excessOf(Node.FunctionTotalNs, Below[Id]);
      if (Node.Parent != 0)
        Below[Node.Parent] += Below[Id];
    }
    model::ThreadTimes &Sums = Thread.Times;
    Sums.StalledNs = Stall.TotalNs = Stall.SelfNs;
    Stall.Cpu.RunnableNs = std::min(excessOf(Stall.SelfNs, Sums.StoppedNs), Sums.RunnableNs);
    Stall.Cpu.BlockedNs = std::min(Stall.SelfNs - Stall.Cpu.RunnableNs, Sums.BlockedNs);
    Stall.LacksCount = true;
    Stall.AllTimed = false;
    return Stall;
  }

  /// The self times are the true ones, with the probes' time where it was spent.
  Evidence evidence() {
    Evidence Result(Nodes);
    for (const NodeTimer &Timer : Seen.Timers)
      Result.IsSwitchedOff.push_back(Timer.State == layout::TimerState::SwitchedOff);
    ProbesNs = sumOf(Seen.MovedNs);
    for (size_t Id = 0; Id < Nodes; ++Id)
      Result.SelfNs[Id] = Paths[Id].Own.SelfNs + Seen.MovedNs[Id];
    std::vector<uint32_t> ExactAbove(Nodes);
    for (uint32_t Id = 1; Id < Nodes; ++Id) {
      const model::Figures &Own = Paths[Id].Own;
      // --net marks a total as an estimate, but here the probes' time is back in it.
      const NodeTimer &Timer = Seen.Timers[Id];
      bool IsExact =
          !Own.TotalIsEstimated ||
          (Seen.MovedNs[Id] != 0 && Timer.State == layout::TimerState::On && !Timer.CallsShared);
      ExactAbove[Id] = IsExact ? Id : ExactAbove[Paths[Id].Parent];
      Result.Looks[Id] = Own.SelfSamples;
      Result.Pools[Id] = Own.SelfIsEstimated ? ExactAbove[Id] : Id;
    }
    Result.SelfNs[0] = excessOf(Result.SelfNs[0], ProbesNs);
    for (const Sighting &One : Seen.All) {
      Result.CpuNs[One.Where.Node] += One.CpuNs;
      Result.BlockedNs[One.Where.Node] += One.BlockedNs;
      Result.CpuSamples[One.Where.Node] += One.CpuSamples;
    }
    return Result;
  }

  /// Time moves only within a pool, so every exact total stays as it is.
  void reviseSelfTimes(const Amounts &Before) {
    std::vector<int64_t> Below(Nodes);
    for (size_t Id = Nodes; Id-- > 0;) {
      Path &Node = Paths[Id];
      auto Change = static_cast<int64_t>(Times.SelfNs[Id] - Before[Id]);
      // What --net has moved to the root shrinks with the time that it was a part of.
      if (uint64_t Lost = Id != 0 && Change < 0 ? excessOf(-Change, Node.Own.SelfNs) : 0) {
        Seen.MovedNs[Id] -= Lost;
        ProbesNs -= Lost;
        Paths.front().Own.SelfNs = excessOf(Paths.front().Own.SelfNs, Lost);
        Change += static_cast<int64_t>(Lost);
      }
      addChange(Node.Own.SelfNs, Change);
      Below[Id] += Change;
      // Some of a shared path's time may count at another path of its function, further out.
      double Counted = Node.IsRecursive ? 0 : partOf(Node.FunctionTotalNs, Node.Own.TotalNs);
      addChange(Node.FunctionTotalNs, std::llround(Counted * static_cast<double>(Below[Id])));
      addChange(Node.Own.TotalNs, Below[Id]);
      Node.Own.TotalNs = std::max(Node.Own.TotalNs, Node.Own.SelfNs);
      if (Node.Parent != 0)
        Below[Node.Parent] += Below[Id];
    }
  }

  /// The callers of cut paths share their CPU time as they share their wall time.
  Amounts cpuOfCutCallees() const {
    Amounts Result(Nodes);
    std::vector<bool> IsInCut(Nodes);
    uint64_t CpuNs = 0;
    uint64_t WallNs = 0;
    for (size_t Id = 1; Id < Nodes; ++Id) {
      IsInCut[Id] = Paths[Id].IsCut || IsInCut[Paths[Id].Parent];
      CpuNs += IsInCut[Id] ? Times.CpuNs[Id] : 0;
      WallNs += IsInCut[Id] ? Paths[Id].Own.SelfNs : 0;
    }
    for (size_t Id = Nodes; Id-- > 1;) {
      const Path &Node = Paths[Id];
      uint64_t UncutNs = Result[Id] + Node.Own.SelfNs;
      Result[Id] = excessOf(Node.Own.TotalNs, UncutNs);
      Result[Node.Parent] += Node.IsCut ? 0 : UncutNs;
    }
    Result[0] = 0;
    for (uint64_t &Ns : Result)
      Ns = scaled(CpuNs, Ns, WallNs);
    return Result;
  }

  void addCpu(const Place &Where, uint64_t Ns, uint64_t Samples) {
    model::CpuFigures &Cpu = Paths[Where.Path].Own.Cpu;
    Cpu.Ns += Ns;
    Cpu.Samples += Samples;
    if (Seen.KeepsHits && Ns != 0)
      Cpu.Hits.push_back({Where.At, Ns, Samples});
  }

  /// Divides the node's times among the places where its samples fell.
  void settleNode(PathId Id, llvm::ArrayRef<Sighting> Own, bool IsClocked) {
    model::Figures &Node = Paths[Id].Own;
    Amounts ByCpu;
    Amounts ByWait;
    for (const Sighting &One : Own) {
      ByCpu.push_back(One.CpuNs);
      ByWait.push_back(One.BlockedNs);
    }
    Amounts Cpu(Own.size()), Runnable(Own.size()), Blocked(Own.size()), Wall(Own.size());
    addCpu({Id, Id}, shareOut(Times.CpuNs[Id], ByCpu, Cpu), 0);
    Node.Cpu.RunnableNs = shareOut(Times.RunnableNs[Id], ByCpu, Runnable);
    Node.Cpu.BlockedNs = shareOut(Times.BlockedNs[Id], ByWait, Blocked);
    uint64_t WallNs = excessOf(Node.SelfNs, Id == 0 ? ProbesNs : 0);
    uint64_t WaitNs = std::min(WallNs, Times.BlockedNs[Id]);
    shareOut(WaitNs, ByWait, Wall);
    shareOut(WallNs - WaitNs, ByCpu, Wall);

    uint64_t KeptSamples = 0;
    bool IsOpened = false;
    for (size_t At = 0; At < Own.size(); ++At) {
      model::Figures &Part = Paths[Own[At].Where.Path].Own;
      addCpu(Own[At].Where, Cpu[At], Own[At].CpuSamples);
      Part.Cpu.RunnableNs += Runnable[At];
      Part.Cpu.BlockedNs += Blocked[At];
      uint64_t Samples = Own[At].CpuSamples + llvm::divideCeil(Own[At].BlockedNs, NsPerLook);
      if (&Part == &Node) {
        KeptSamples += Samples;
        continue;
      }
      IsOpened = true;
      Node.SelfNs -= std::min(Node.SelfNs, Wall[At]);
      Part.SelfNs += Wall[At];
      Part.SelfSamples += Samples;
    }
    Node.Cpu.ClockedNs = IsClocked && !IsOpened ? Node.Cpu.Ns : 0;
    if (IsOpened && Thread.IsTimed) {
      Node.SelfIsEstimated = true;
      Node.SelfSamples = KeptSamples;
    }
  }

  void addUp(const Amounts &CutCpuNs) {
    for (size_t Id = Paths.size(); Id-- > 0;) {
      Path &Part = Paths[Id];
      model::Figures &Own = Part.Own;
      model::mergeHits(Own.Cpu.Hits);
      uint64_t UncutCpuNs = Own.Cpu.TotalNs + Own.Cpu.Ns;
      Own.Cpu.TotalNs = UncutCpuNs + (Id < Nodes ? CutCpuNs[Id] : 0);
      Own.Cpu.TotalSamples += Own.Cpu.Samples;
      if (Id >= Nodes) {
        Part.FunctionTotalNs = Own.TotalNs += Own.SelfNs;
        Own.TotalSamples += Own.SelfSamples;
        Own.SelfIsEstimated = Own.TotalIsEstimated = Thread.IsTimed;
        Own.AllTimed = false;
        Own.LacksCount = true;
      }
      // The root is a row beside the outermost functions, not above them.
      if (Part.Parent == 0)
        continue;
      model::Figures &Above = Paths[Part.Parent].Own;
      Above.Cpu.TotalNs += Part.IsCut ? 0 : UncutCpuNs;
      Above.Cpu.TotalSamples += Own.Cpu.TotalSamples;
      if (Part.Parent >= Nodes) {
        Above.TotalNs += Own.TotalNs;
        Above.TotalSamples += Own.TotalSamples;
      }
    }
    Path &Root = Paths.front();
    Root.FunctionTotalNs = Root.Own.TotalNs = Root.Own.SelfNs;
    Root.Own.TotalIsEstimated = Root.Own.SelfIsEstimated;
    Root.Own.TotalSamples = Root.Own.SelfSamples;
    if (Paths.size() > Nodes)
      countRecursionOnce<std::vector>(Paths, [&](size_t Id) { return Paths[Id].Fn; });
  }

  ThreadSightings Seen;
  model::Thread &Thread;
  std::vector<Path> &Paths;
  size_t Nodes;
  NodeTimes Times;
  // What --net has moved to the root, which keeps it.
  uint64_t ProbesNs = 0;
  uint64_t ProbesCpuNs = 0;
};

} // namespace

void settlePathTimes(ThreadSightings Seen, llvm::function_ref<model::FunctionId()> StallRow,
                     Experience &Known, model::Thread &Thread) {
  Settler(std::move(Seen), Thread).run(StallRow, Known);
}

} // namespace tally::reader
