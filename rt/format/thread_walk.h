// Turns the records of a process into figures, one thread at a time. It trusts none of them:
// whatever the bytes are, time and memory stay in proportion to the size of the image.

#ifndef TALLY_RT_FORMAT_THREAD_WALK_H
#define TALLY_RT_FORMAT_THREAD_WALK_H

#include "rt/format/light_counts.h"
#include "rt/format/list_walk.h"
#include "rt/format/pauses.h"
#include "rt/format/totals.h"

#include <utility>

namespace tally {

/// The vectors other than Calls have an element for each path. Their pointers are into the image.
template <template <typename...> class Vector> struct ThreadFigures {
  Vector<PathFigures> Paths;
  Vector<CallFigures> Calls; // none with a count of zero
  Vector<const layout::Node *> Nodes;
  /// Null for the root. The sites that Calls name are all in the image.
  Vector<const layout::Function *> Functions;
  uint32_t LastSeen = 0;
  uint64_t WallNs = 0;     // the sum of the self times, where calls are timed at all
  uint64_t OverheadNs = 0; // the part of WallNs that the probes took, by estimate
};

template <template <typename...> class Vector> class ThreadWalk {
public:
  /// With IsNet, the probes' estimated time moves from each path to its thread's root.
  explicit ThreadWalk(const Image &Profile, bool IsNet = false)
      : Profile(Profile), Lists(Profile), Light(Profile), IsNet(IsNet) {
    const layout::Header &Header = Profile.header();
    NsPerTick = static_cast<double>(Header.NsPerTickQ32) / 0x1p32;
    bool IsPlausible = NsPerTick > 0 && NsPerTick < 1e6; // false for NaN
    if (!IsPlausible) {
      NsPerTick = 0;
      Damaged = true;
    }
    EndTicks = Header.LastAliveTicks;
    Lists.forEach(Header.NewestThread, [&](const layout::Thread &Record) {
      Threads.push_back(&Record);
      EndTicks = std::max(EndTicks, uint64_t{Record.LastRead});
    });
    std::reverse(Threads.begin(), Threads.end());
    Light.read(Threads);
  }

  /// Oldest first.
  const Vector<const layout::Thread *> &threads() const { return Threads; }
  uint64_t wallNs() const { return toNs(since(Profile.header().StartTicks, EndTicks)); }
  uint64_t pausedNs() const {
    return toNs(layout::pausedTicksAt(Profile.header().Pauses, EndTicks));
  }
  /// Whether any record met so far was missing or made no sense, and was left out.
  bool isDamaged() const { return Damaged || Lists.isDamaged() || Light.isDamaged(); }

  /// Call it once for each thread. Paths is empty if the thread's tree cannot be read.
  ThreadFigures<Vector> figuresOf(const layout::Thread &Record) {
    ThreadFigures<Vector> Result;
    Vector<uint32_t> SiteCounts;
    if (!collectNodes(Record, Result, SiteCounts)) {
      Damaged = true;
      return {};
    }
    for (uint32_t Id = 0; Id < Result.Nodes.size(); ++Id)
      Result.Paths.push_back(readPath(Result, Id));
    collectCalls(Record, Result, SiteCounts);
    bypassWrongGuesses(Result);
    creditHosts(Result);
    addOpenTime(Record, Result);
    settlePaths(Result);
    estimateOverhead(Result, SiteCounts);
    Result.LastSeen = idOf(Result, Record.LastSeen).Id;
    Totals<Vector>::compute(Result.Paths, Result.Calls, Result.Functions);
    settleDurations(Record, Result);
    Light.addTo(Result, Record, NsPerTick);
    return Result;
  }

private:
  using Figures = ThreadFigures<Vector>;
  struct Lookup {
    uint32_t Id = 0;
    bool Found = false;
  };

  static uint64_t since(uint64_t Start, uint64_t End) { return End > Start ? End - Start : 0; }

  uint64_t toNs(uint64_t Ticks) const {
    constexpr double Years = 1e18;
    return static_cast<uint64_t>(std::min(static_cast<double>(Ticks) * NsPerTick, Years));
  }

  /// A running process may have made the node after its list was read, which is no damage.
  Lookup idOf(const Figures &Result, const layout::Node *Address) {
    const layout::Node *Found = Profile.find(Address);
    Damaged |= Address && !Found;
    uint32_t Id = Found ? Found->Id : 0;
    if (!Found || Id >= Result.Nodes.size() || Result.Nodes[Id] != Found)
      return {};
    return {Id, true};
  }

  bool collectNodes(const layout::Thread &Record, Figures &Result, Vector<uint32_t> &SiteCounts) {
    bool HasRoot = false;
    Lists.follow(Record.NewestNode, [&](const layout::Node &Path) -> const layout::Node * {
      const layout::Function *FnAddress = Path.Fn;
      const layout::Function *Fn = Profile.find(FnAddress);
      const layout::Node *Previous = Path.Previous;
      uint32_t SiteCount = Fn ? Fn->SiteCount : 0;
      uint64_t SlotBytes = SiteCount * sizeof(layout::Slot);
      bool HasSites = Profile.find(FnAddress, SiteCount * sizeof(layout::Site)) != nullptr;
      // The root is last in the list, and is the only node without a function.
      if ((Previous ? !HasSites : Fn != nullptr) || SlotBytes > Profile.bytesFrom(&Path + 1) ||
          !Lists.spend(SlotBytes))
        return nullptr;
      Result.Nodes.push_back(&Path);
      Result.Functions.push_back(Fn);
      SiteCounts.push_back(SiteCount);
      HasRoot = !Previous;
      return Previous;
    });
    std::reverse(Result.Nodes.begin(), Result.Nodes.end());
    std::reverse(Result.Functions.begin(), Result.Functions.end());
    std::reverse(SiteCounts.begin(), SiteCounts.end());
    return HasRoot;
  }

  PathFigures readPath(const Figures &Result, uint32_t Id) {
    const layout::Node &Record = *Result.Nodes[Id];
    PathFigures Path;
    Lookup Parent = idOf(Result, Record.Parent);
    bool HasParent = Parent.Found && Parent.Id < Id;
    Damaged |= Id != 0 && !HasParent;
    Path.IsShared = Id != 0 && isShared(Record);
    Path.IsFolded = Path.IsShared && Record.Shared == layout::Sharing::Folded;
    Path.Parent = HasParent ? Parent.Id : 0;
    Path.IsRecursive = !Path.IsShared && Profile.find(Record.Head) != &Record;
    Path.Sightings = Record.Sightings;
    Path.TimedCalls = Record.TimedCalls;
    Path.ShortestNs =
        Record.Shortest == UINT64_MAX ? 0 : std::max<uint64_t>(toNs(Record.Shortest), 1);
    Path.LongestNs = std::max(toNs(Record.Longest), Path.ShortestNs);
    Path.AllTimed = isTimed(Record);
    Path.TotalIsEstimated = !isTimed(Record);
    Path.SelfIsEstimated = !isTimed(Record) || Record.Lent != 0 || Record.Received != 0;
    return Path;
  }

  void addCalls(Figures &Result, uint32_t Caller, uint32_t SiteIndex, const layout::Slot &Via) {
    uint64_t Calls = layout::callsIn(Via.Counter);
    if (Calls == 0)
      return;
    uint32_t Callee = idOf(Result, layout::nodeOf(Via.Callee)).Id;
    if (Callee == 0)
      return;
    const layout::Function *From = Result.Functions[Caller];
    CallKind Kind = CallKind::Callback;
    if (SiteIndex != 0) {
      const layout::Site &Site = layout::sitesOf(*From)[SiteIndex - 1];
      Kind = kindOfCall(Site, *Result.Functions[Callee]);
      Calls *= std::max<uint64_t>(Site.Lanes, 1);
    }
    Result.Calls.push_back({Caller, Callee, SiteIndex, Kind, Calls});
    Result.Paths[Callee].Calls += Calls;
    // A signal handler is no call of the function that it interrupts, nor is a region.
    const layout::Function *Code = layout::isRegion(From) ? Profile.find(From->Host) : From;
    if (SiteIndex != 0 || (Code && (Code->Flags & layout::FunctionIsNative) != 0 &&
                           !layout::isRegion(Result.Functions[Callee])))
      Result.Paths[Caller].ChildCalls += Calls;
    Result.Paths[Caller].SelfIsEstimated |= !isTimed(*Result.Nodes[Callee]);
  }

  void collectCalls(const layout::Thread &Record, Figures &Result,
                    const Vector<uint32_t> &SiteCounts) {
    for (uint32_t Id = 1; Id < Result.Nodes.size(); ++Id) {
      const layout::Site *Sites = layout::sitesOf(*Result.Functions[Id]);
      for (uint32_t Site = 0; Site < SiteCounts[Id]; ++Site)
        if (!layout::hasTargets(layout::kindOf(Sites[Site].Flags)))
          addCalls(Result, Id, Site + 1, layout::slotsOf(*Result.Nodes[Id])[Site + 1]);
    }
    Lists.forEach(Record.NewestEdge, [&](const layout::Edge &Edge) {
      Lookup Caller = idOf(Result, Edge.Caller);
      uint32_t SiteIndex = Edge.SiteIndex;
      if (Caller.Found && SiteIndex > SiteCounts[Caller.Id])
        Damaged = true;
      else if (Caller.Found)
        addCalls(Result, Caller.Id, SiteIndex, Edge.Via);
    });
  }

  /// A signal that comes during a site's first call finds the native node of a callee that then
  /// proves to have probes. Its handler has really interrupted the caller.
  void bypassWrongGuesses(Figures &Result) {
    auto Bypass = [&](uint32_t &Id) {
      if (PathFigures &Path = Result.Paths[Id];
          Path.Calls == 0 && Result.Nodes[Id]->OpenedBy == layout::Opener::WrongGuess) {
        Path.ChildCalls = 0;
        Id = Path.Parent;
      }
    };
    for (PathFigures &Path : Result.Paths)
      Bypass(Path.Parent);
    // Only a damaged record gives such a node sites, which its parent would not have.
    for (CallFigures &Call : Result.Calls)
      if (Call.SiteIndex == 0)
        Bypass(Call.Caller);
  }

  /// The calls made inside a region are still its function's.
  void creditHosts(Figures &Result) {
    if (std::none_of(Result.Functions.begin(), Result.Functions.end(), layout::isRegion))
      return;
    Vector<uint32_t> Hosts;
    Hosts.resize(Result.Paths.size());
    // A shared region's Parent is far above it, so one of its older callers stands in.
    for (const CallFigures &Call : Result.Calls)
      if (Call.Caller < Call.Callee)
        Hosts[Call.Callee] = Call.Caller;
    for (uint32_t Id = 1; Id < Result.Paths.size(); ++Id) {
      uint32_t Outside = Result.Paths[Id].IsShared ? Hosts[Id] : Result.Paths[Id].Parent;
      Hosts[Id] = layout::isRegion(Result.Functions[Id]) ? Hosts[Outside] : Id;
      if (Hosts[Id] != Id && Hosts[Id] != 0)
        Result.Paths[Hosts[Id]].ChildCalls += Result.Paths[Id].ChildCalls;
    }
  }

  /// Sets the self times. Calls that never returned have lasted until the end of the run.
  void addOpenTime(const layout::Thread &Record, Figures &Result) {
    uint32_t Owner = idOf(Result, Record.Owner).Id;
    uint64_t End = Record.HasEnded ? Record.LastRead : EndTicks;
    uint64_t Open = since(Record.LastRead, End);
    Open -= layout::pausedTicksIn(Open, Profile.header().Pauses, Record.PausedSeen, End);
    bool IsTimed = Profile.header().Mode != layout::Timing::Off;
    for (uint32_t Id = 0; Id < Result.Nodes.size(); ++Id) {
      const layout::Node &Node = *Result.Nodes[Id];
      PathFigures &Path = Result.Paths[Id];
      uint64_t Owned = Node.Owned + (Id == Owner ? Open : 0);
      Path.SelfNs = toNs(since(Node.Lent, Owned + Node.Received));
      Result.WallNs += Path.SelfNs;
      if (!IsTimed) {
        Path.SelfNs = 0;
        Path.AllTimed = Path.SelfIsEstimated = Path.TotalIsEstimated = false;
      }
    }
  }

  /// Takes in the calls that are still open. A shared path hides which of its callers' calls are,
  /// so their timers may have been left running, or stopped early.
  void settleDurations(const layout::Thread &Record, Figures &Result) {
    uint64_t End = Record.HasEnded ? Record.LastRead : EndTicks;
    for (uint32_t Id = 0; Id < Result.Nodes.size(); ++Id) {
      PathFigures &Path = Result.Paths[Id];
      Path.AllTimed &= !Path.CallsShared && Result.Nodes[Id]->OpenedBy != layout::Opener::Resumed;
      if (Path.CallsShared && !Path.IsShared)
        Path.ShortestNs = 0;
      if (uint64_t Start = Result.Nodes[Id]->OuterStart; Start != 0 && !Path.CallsShared)
        Path.LongestNs = std::max(Path.LongestNs, toNs(since(Start, End)));
    }
    for (const CallFigures &Call : Result.Calls) {
      PathFigures &Callee = Result.Paths[Call.Callee];
      if (Callee.IsRecursive || Callee.Parent != Call.Caller)
        Callee.LacksShortest = Result.Nodes[Call.Callee]->Self.OfNode.UnendedCalls != 0;
    }
  }

  /// A site's first call gets a native node until its callee proves to have probes.
  void settlePaths(Figures &Result) {
    Vector<uint8_t> HasChildren;
    HasChildren.resize(Result.Paths.size());
    for (size_t Id = Result.Paths.size(); Id-- > 1;) {
      PathFigures &Path = Result.Paths[Id];
      bool IsNative = (Result.Functions[Id]->Flags & layout::FunctionIsNative) != 0;
      layout::Opener By = Result.Nodes[Id]->OpenedBy;
      bool WasOpen = IsNative ? By == layout::Opener::Interval : By != layout::Opener::OwnCall;
      Path.LacksCount = layout::isLight(Result.Functions[Id]);
      Path.IsUnused = !Path.LacksCount && Path.Calls == 0 && Path.ChildCalls == 0 &&
                      !HasChildren[Id] && !WasOpen;
      if (Path.IsUnused) {
        Result.Paths[Path.Parent].SelfNs += Path.SelfNs;
        Path.SelfNs = 0;
      } else {
        HasChildren[Path.Parent] = 1;
      }
    }
  }

  /// As a multiple of the call that the runtime has rehearsed. A profile
  /// of format 1 keeps the estimate that it always had.
  double costOf(const CallFigures &Call, const layout::Function *Caller) const {
    CallKind Kind = Call.Kind;
    if (Profile.header().Version == 1)
      return 1;
    if (Kind == CallKind::Callback)
      return 3.5;
    // A callee without probes leaves only the caller's half of them.
    if (Kind == CallKind::Native || Kind == CallKind::Special)
      return 0.5;
    // The search for a target overlaps with other work, except in a chain of jumps, where each
    // search waits for the one before.
    return Kind != CallKind::Direct && isTailCall(Call, Caller) ? 1.5 : 1;
  }

  /// A path's first calls meet cold caches and untrained branches, and cost three times as much.
  double timersFor(const PathFigures &Path) const {
    constexpr uint64_t FirstCalls = 256;
    uint64_t Timed = std::min(Path.TimedCalls, Path.Calls);
    return static_cast<double>(Timed) +
           static_cast<double>(Profile.header().Version == 1 ? 0 : 2 * std::min(Timed, FirstCalls));
  }

  /// The position moves in the middle of a call's probes, and the clock is read in the middle of
  /// its timer, so caller and callee each bear half.
  void estimateOverhead(Figures &Result, const Vector<uint32_t> &SiteCounts) {
    const layout::Header &Header = Profile.header();
    double HalfCall = Header.CallCostQ8 / 512.0;
    double HalfTimer = Header.TimerCostQ8 / 512.0;
    Vector<double> Ticks;
    Ticks.resize(Result.Paths.size());
    for (const CallFigures &Call : Result.Calls) {
      const PathFigures &Callee = Result.Paths[Call.Callee];
      double Timed = timersFor(Callee) / static_cast<double>(std::max<uint64_t>(Callee.Calls, 1));
      double Cost = costOf(Call, Result.Functions[Call.Caller]);
      double Half = static_cast<double>(Call.Calls) * ((Cost * HalfCall) + (Timed * HalfTimer));
      Ticks[Call.Caller] += Half;
      Ticks[Call.Callee] += Half;
    }
    // A new node's cost is mostly that of new pages in the file: about a call for each byte.
    for (size_t Id = 1; Header.Version != 1 && Id < Result.Paths.size(); ++Id) {
      uint64_t Bytes = sizeof(layout::Node) + (SiteCounts[Id] * sizeof(layout::Slot));
      if (Result.Paths[Id].Calls != 0)
        Ticks[Result.Paths[Id].Parent] += 2 * HalfCall * static_cast<double>(Bytes);
    }
    uint64_t Moved = 0;
    for (size_t Id = 1; Id < Result.Paths.size(); ++Id) {
      PathFigures &Path = Result.Paths[Id];
      uint64_t Ns = toNs(static_cast<uint64_t>(std::min(Ticks[Id], 1e18)));
      Result.OverheadNs += std::min(Ns, Result.WallNs - Result.OverheadNs);
      Path.OverheadNs = std::min(Ns, Path.SelfNs);
      if (IsNet && Path.OverheadNs != 0) {
        constexpr uint64_t Negligible = 100;
        Path.SelfIsEstimated |= Path.OverheadNs > Path.SelfNs / Negligible;
        Path.TotalIsEstimated |= Path.SelfIsEstimated;
        Path.SelfNs -= Path.OverheadNs;
        Path.MovedNs = std::exchange(Path.OverheadNs, 0);
        Moved += Path.MovedNs;
      }
    }
    Result.Paths[0].SelfNs += Moved;
  }

  const Image &Profile;
  Vector<const layout::Thread *> Threads;
  ListWalk Lists;
  LightCounts<Vector> Light;
  bool IsNet;
  uint64_t EndTicks = 0;
  double NsPerTick = 0;
  bool Damaged = false;
};

} // namespace tally

#endif
