// See light_paths.h.

#include "driver/reader/light/light_paths.h"

#include "driver/reader/light/call_graph.h"
#include "rt/format/recursion.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using model::FunctionId;
using model::Path;
using model::PathId;

/// Homes are looked for no deeper than this.
constexpr unsigned MostDepth = 256;

class Joiner {
public:
  Joiner(const ThreadFigures<std::vector> &Figures, FunctionId Start,
         const CallingFrames &CalledFrom, const CatalogAccess &Code, model::Thread &Thread)
      : CalledFrom(CalledFrom), Thread(Thread), Old(std::exchange(Thread.Paths, {})),
        Paths(Thread.Paths), Ids(Old.size()), Graph(Code) {
    Paths.push_back(Old.front());
    for (auto [Made, Record] : llvm::zip(Thread.Calls, Figures.Calls)) {
      const Path &Caller = Old[Made.Caller];
      const Path &Callee = Old[Made.Callee];
      if (Caller.IsPathless || Callee.IsPathless)
        Graph.add(Caller.Fn, Callee.Fn,
                  {Code.site(Made.From).Line, Made.Calls,
                   isTailCall(Record, Figures.Functions[Record.Caller])});
      if (!Callee.IsPathless)
        CallersOfNodes[Made.Callee].push_back(Caller.IsPathless ? Caller.Fn : model::Unprobed);
      else if (Made.Caller == 0 && Made.Calls > Thread.Members)
        CalledBackOften.insert(Callee.Fn);
    }
    for (PathId Id = 1; Id < Old.size(); ++Id) {
      FunctionId Fn = Old[Id].Fn;
      if (Old[Id].IsPathless && !CalledBackOften.contains(Fn) &&
          (Fn == Start || Code.function(Fn).Symbol == "main"))
        Outermost.insert(Fn);
      else if (!Old[Id].IsPathless && !Old[Id].Own.LacksCount)
        Nodes[Fn].push_back(Id);
    }
  }

  void run() {
    lookUpLines();
    for (PathId Id = 1; Id < Old.size(); ++Id)
      if (!Old[Id].IsPathless)
        copyPath(Id);
    Reaches.clear();
    HasAllNodes = true;
    for (model::Call &Made : Thread.Calls)
      moveCall(Made);
    for (Path &Part : Paths)
      if (PathId Entry = Pathless.lookup(Part.Fn); Entry != 0 && !Part.IsPathless)
        Part.Own.LacksCountsBelow = Paths[Entry].Own.ChildCalls != 0;
    for (const Path &Part : Old)
      if (Part.IsPathless)
        Paths[pathlessEntryOf(Part.Fn)].Own.OverheadNs += Part.Own.OverheadNs;
    Thread.LastSeen = Ids[Thread.LastSeen];
    countRecursionOnce<std::vector>(Paths, [&](size_t Id) { return Paths[Id].Fn; });
  }

private:
  /// The deepest path that all of a function's calls are on or below.
  struct Reach {
    PathId Above = 0;
    bool IsHome = false; // they are all on it
  };

  /// Reading debug information is worth it only where some time is in doubt.
  void lookUpLines() {
    constexpr uint64_t PartsPerNegligible = 200;
    llvm::MapVector<SampledBinary *, std::vector<uint64_t>> Addresses;
    uint64_t DoubtfulNs = 0;
    for (const auto &[Id, Caller] : CalledFrom)
      if (Caller->Binary && Graph.needsLines(Old[Old[Id].Parent].Fn, Old[Id].Fn)) {
        Addresses[Caller->Binary].push_back(Caller->At.second);
        DoubtfulNs += Old[Id].Own.TotalNs;
      }
    HasLines = DoubtfulNs > Thread.WallNs / PartsPerNegligible;
    for (auto &[Binary, Wanted] : Addresses)
      if (HasLines)
        Binary->learnLines(std::move(Wanted));
  }

  std::optional<std::vector<uint32_t>> linesOfCallTo(PathId Id) {
    const Frame *Caller = HasLines ? CalledFrom.lookup(Id) : nullptr;
    if (!Caller || !Caller->Binary || !Graph.needsLines(Old[Old[Id].Parent].Fn, Old[Id].Fn))
      return std::nullopt;
    return Caller->Binary->linesAt(Caller->At.second);
  }

  PathId addPath(FunctionId Fn, PathId Parent) {
    Path &Added = Paths.emplace_back(Path{Fn, Parent, {}});
    Added.Own.AllTimed = false;
    Added.Own.SelfIsEstimated = Added.Own.TotalIsEstimated = Thread.IsTimed;
    return Paths.size() - 1;
  }

  PathId childOf(PathId Parent, FunctionId Fn) {
    auto [Entry, IsNew] = Children.try_emplace({Parent, Fn}, Paths.size());
    if (IsNew)
      Paths[addPath(Fn, Parent)].Own.LacksCount = true;
    return Entry->second;
  }

  /// Where the calls that Fn makes are counted.
  PathId entryOf(FunctionId Fn) {
    if (Reach Found = reachOf(Fn); Found.IsHome) {
      Paths[Found.Above].Own.LacksCount = false;
      return Found.Above;
    }
    return pathlessEntryOf(Fn);
  }

  PathId pathlessEntryOf(FunctionId Fn) {
    auto [Entry, IsNew] = Pathless.try_emplace(Fn, Paths.size());
    if (IsNew)
      Paths[addPath(Fn, 0)].IsPathless = true;
    return Entry->second;
  }

  PathId commonAncestorOf(PathId A, PathId B) const {
    while (A != B)
      std::tie(A, B) = std::pair(std::min(A, B), Paths[std::max(A, B)].Parent);
    return A;
  }

  /// Callers that are being looked at themselves close a cycle, and lead nowhere new.
  Reach reachThrough(llvm::ArrayRef<FunctionId> Callers, unsigned Depth) {
    std::optional<Reach> Common;
    for (FunctionId Caller : Callers) {
      if (Pending.contains(Caller))
        continue;
      Reach Next = reachOf(Caller, Depth + 1);
      Common = Common ? Reach{commonAncestorOf(Common->Above, Next.Above)} : Next;
    }
    return {Common ? Common->Above : 0, Common && Common->IsHome && Callers.size() == 1};
  }

  Reach reachOf(FunctionId Fn, unsigned Depth = 0) {
    if (Fn == model::Unprobed || Depth == MostDepth)
      return {};
    if (auto Known = Reaches.find(Fn); Known != Reaches.end())
      return Known->second;
    llvm::ArrayRef<FunctionId> Callers = Graph.callersOf(Fn);
    Reach Found;
    if (auto Own = Nodes.find(Fn); Own != Nodes.end()) {
      PathId First = Own->second.front();
      // A call by name and one through a pointer have a node each, but are on one path.
      auto IsOnSamePath = [&](PathId Id) { return Ids[Id] == Ids[First]; };
      if (HasAllNodes && Callers.empty() && llvm::all_of(Own->second, IsOnSamePath) &&
          !Old[First].IsCut)
        Found = {Ids[First], true};
    } else if (Outermost.contains(Fn) &&
               llvm::all_of(Callers, [](FunctionId One) { return One == model::Unprobed; })) {
      Found = {childOf(0, Fn), true};
    } else {
      Pending.insert(Fn);
      Found = reachThrough(Callers, Depth);
      Pending.erase(Fn);
      if (Found.IsHome)
        Found.Above = childOf(Found.Above, Fn);
    }
    return Reaches[Fn] = Found;
  }

  void addToTotals(PathId Id, const Path &Below) {
    model::Figures &Own = Paths[Id].Own;
    Own.TotalNs += Below.Own.TotalNs;
    Own.TotalSamples += Below.Own.TotalSamples;
    Own.Cpu.TotalNs += Below.Own.Cpu.TotalNs;
    Own.Cpu.TotalSamples += Below.Own.Cpu.TotalSamples;
    Paths[Id].FunctionTotalNs += Below.Own.TotalNs;
  }

  void copyPath(PathId Id) {
    const Path &Part = Old[Id];
    PathId Parent = Ids[Part.Parent];
    FunctionId Fn = Part.Fn;
    if (Part.Own.LacksCount) {
      // A stack may end early, as at assembly without unwind tables.
      if (Parent == 0 && !Outermost.contains(Fn))
        Parent = reachThrough(Graph.callersOf(Fn), 0).Above;
      CallGraph::Functions Way = Part.Parent == 0
                                     ? CallGraph::Functions{Fn}
                                     : Graph.callsBetween(Paths[Parent].Fn, Fn, linesOfCallTo(Id));
      Fn = Way.pop_back_val();
      for (FunctionId Between : Way)
        Parent = childOf(Parent, Between);
    } else if (Parent == 0 && !Part.IsCut) {
      // The tree starts afresh where light code calls a function with full probes.
      CallGraph::Functions Callers = CallersOfNodes.lookup(Id);
      llvm::sort(Callers);
      Callers.erase(std::unique(Callers.begin(), Callers.end()), Callers.end());
      Parent = reachThrough(Callers, 0).Above;
    }
    for (PathId Above = Parent; Above != Ids[Part.Parent]; Above = Paths[Above].Parent)
      addToTotals(Above, Part);

    Ids[Id] = Paths.size();
    if (!Part.IsCut)
      Ids[Id] = Children.try_emplace({Parent, Fn}, Paths.size()).first->second;
    if (Ids[Id] == Paths.size()) {
      Paths.push_back(Part);
      Paths.back().Fn = Fn;
      Paths.back().Parent = Parent;
      return;
    }
    Path &Same = Paths[Ids[Id]];
    bool LacksCount = Same.Own.LacksCount && Part.Own.LacksCount;
    Same.Own += Part.Own;
    Same.Own.LacksCount = LacksCount;
    Same.FunctionTotalNs += Part.FunctionTotalNs;
  }

  void moveCall(model::Call &Made) {
    const Path &Caller = Old[Made.Caller];
    const Path &Callee = Old[Made.Callee];
    Made.Caller = Caller.IsPathless ? entryOf(Caller.Fn) : Ids[Made.Caller];
    if (Caller.IsPathless)
      Paths[Made.Caller].Own.ChildCalls += Made.Calls;
    if (!Callee.IsPathless) {
      Made.Callee = Ids[Made.Callee];
      return;
    }
    if (Made.Caller == 0 || Caller.Fn == Callee.Fn)
      Made.Callee = entryOf(Callee.Fn);
    else if (Paths[Made.Caller].IsPathless)
      Made.Callee = pathlessEntryOf(Callee.Fn);
    else
      Made.Callee = childOf(Made.Caller, Callee.Fn);
    Path &Entered = Paths[Made.Callee];
    Entered.Own.Calls += Made.Calls;
    Entered.Own.LacksCount = false;
    Entered.Own.HasLightCount = true;
  }

  const CallingFrames &CalledFrom; // by old path
  model::Thread &Thread;
  const std::vector<Path> Old;
  std::vector<Path> &Paths;
  std::vector<PathId> Ids; // for each old path that is not pathless, the new one
  CallGraph Graph;
  /// By old path. Any caller that has no light probes is listed as model::Unprobed.
  llvm::DenseMap<PathId, CallGraph::Functions> CallersOfNodes;
  /// The old paths on which full probes have counted a function's calls.
  llvm::DenseMap<FunctionId, llvm::SmallVector<PathId, 1>> Nodes;
  llvm::DenseSet<FunctionId> CalledBackOften;
  llvm::DenseSet<FunctionId> Outermost;
  llvm::DenseSet<FunctionId> Pending;
  llvm::DenseMap<FunctionId, Reach> Reaches;
  llvm::DenseMap<std::pair<PathId, FunctionId>, PathId> Children;
  llvm::DenseMap<FunctionId, PathId> Pathless;
  bool HasLines = false;
  bool HasAllNodes = false; // whether Ids is complete
};

} // namespace

bool introduceLightFunctions(const Image &Records, ThreadReader &Threads, FrameReader &Frames) {
  ListWalk Lists(Records);
  const auto *Light = Lists.findSection<layout::LightCode>(Records.header().Sections);
  if (!Light)
    return false;
  llvm::DenseSet<const layout::Function *> Met;
  auto Introduce = [&](const layout::Function *Fn) {
    bool IsNew = layout::isLight(Fn) && Met.insert(Fn).second;
    if (IsNew)
      Frames.knowAt(Threads.functionOf(Fn), Records.text(Fn->Library), Fn->Address);
    return IsNew;
  };
  for (const layout::LightFunction *Newest : Light->Newest)
    Lists.forEach(Newest, [&](const layout::LightFunction &Copy) {
      const layout::Function *Fn = Records.find(Copy.Fn);
      uint64_t Sites = Fn ? Fn->SiteCount : 0;
      if (!Records.find(Copy.Fn, Sites * sizeof(layout::Site)) || !Introduce(Fn) ||
          !Lists.spend(Sites * sizeof(layout::Site)))
        return;
      // Static functions that have run no probe are known to their callers.
      for (uint64_t At = 0; At < Sites; ++At)
        Introduce(Records.find(layout::sitesOf(*Fn)[At].Callee));
    });
  return true;
}

void joinLightPaths(const ThreadFigures<std::vector> &Figures, FunctionId Start,
                    const CallingFrames &Callers, const CatalogAccess &Code,
                    model::Thread &Thread) {
  Joiner(Figures, Start, Callers, Code, Thread).run();
}

} // namespace tally::reader
