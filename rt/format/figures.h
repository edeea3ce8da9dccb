// What a thread's records say, and the arithmetic that turns them into self and total time.
// Both the runtime's own tables and the reader get their figures from here.

#ifndef TALLY_RT_FORMAT_FIGURES_H
#define TALLY_RT_FORMAT_FIGURES_H

#include "rt/format/layout.h"

#include <algorithm>
#include <functional>

namespace tally {

/// A callback is an entry that no call site asked for. It is not one of the five kinds.
enum class CallKind : uint8_t { Direct, Virtual, Indirect, Native, Special, Callback };
constexpr size_t CallKindCount = 5;
constexpr const char *CallKindNames[] = {"direct", "virtual", "indirect",
                                         "native", "special", "callback"};

inline CallKind kindOfCall(const layout::Site &Site, const layout::Function &Callee) {
  layout::SiteKind Kind = layout::kindOf(Site.Flags);
  if (layout::hasTargets(Kind))
    return Kind == layout::SiteKind::Virtual ? CallKind::Virtual : CallKind::Indirect;
  if ((Callee.Flags & layout::FunctionIsNative) == 0)
    return CallKind::Direct;
  return Kind == layout::SiteKind::Language ? CallKind::Special : CallKind::Native;
}

/// The name of the row for a thread's time outside all probed functions.
constexpr const char *UnprobedName = "[unprobed]";

/// One function on one call path. Path 0 is the thread's root, and a parent precedes its children.
struct PathFigures {
  uint32_t Parent = 0;
  uint32_t Sightings = 0; // the samples that an estimate rests on
  uint64_t Calls = 0;     // with the recursive calls that were folded into it
  uint64_t TimedCalls = 0;
  uint64_t ChildCalls = 0;
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0; // SelfNs, CutNs and the TotalNs of those children that are not cut
  uint64_t CutNs = 0;   // its estimated share of the cut paths that it calls
  /// What it adds to its function's total, in which recursion counts once.
  uint64_t FunctionTotalNs = 0;
  uint64_t OverheadNs = 0; // the part of SelfNs that the probes took, by estimate
  uint64_t MovedNs = 0;    // the same, where it has been moved from SelfNs to the root
  uint64_t ShortestNs = 0; // 0 if no call was seen to end
  uint64_t LongestNs = 0;
  bool AllTimed = false; // ShortestNs and LongestNs take in every call
  bool SelfIsEstimated = false;
  bool TotalIsEstimated = false;
  bool IsRecursive = false; // its function is also further up the path
  bool IsCut = false;       // stands for many paths; Parent is the root
  bool IsPathless = false;  // holds counts of light probes, and no time; Parent is the root
  bool IsUnused = false;    // has no calls, time or children, and is best left out
};

struct CallFigures {
  uint32_t Caller; // paths
  uint32_t Callee;
  uint32_t SiteIndex; // 1 and up among the caller's sites; 0 for a callback
  CallKind Kind;
  uint64_t Calls;
};

/// Works out TotalNs, CutNs, FunctionTotalNs and TotalIsEstimated from the rest.
/// Vector is std::vector, or the runtime's stand-in for it.
template <template <typename...> class Vector> class Totals {
public:
  /// Functions tells for each path which function it is.
  static void compute(Vector<PathFigures> &Paths, const Vector<CallFigures> &Calls,
                      const Vector<const layout::Function *> &Functions) {
    Totals Work(Paths, Functions);
    bool AnyCut = false;
    for (PathFigures &Path : Paths) {
      Path.TotalNs = Path.SelfNs;
      AnyCut |= Path.IsCut;
    }
    if (AnyCut) {
      for (const CallFigures &Call : Calls)
        if (Paths[Call.Callee].IsCut)
          Work.Calls.push_back(Call);
      Work.sortByFunction();
      Work.adoptUncalledCutPaths();
      Work.shareOutCutPaths();
    }
    Work.addUpTheTree();
    if (AnyCut)
      Work.countCutFunctionsOnce();
  }

private:
  struct Visit {
    size_t NextCall = 0;
    uint64_t CallsLeft = 0; // of those into it that close no cycle
    uint64_t NsLeft = 0;
    uint32_t From = 0;
    uint32_t FinishOrder = 0;
    bool Seen = false;
  };

  Totals(Vector<PathFigures> &Paths, const Vector<const layout::Function *> &Functions)
      : Paths(Paths), Functions(Functions) {}

  static uint64_t scale(uint64_t Value, uint64_t Part, uint64_t Whole) {
    if (Part >= Whole)
      return Value;
    double Share = static_cast<double>(Part) / static_cast<double>(Whole);
    return std::min(Value, static_cast<uint64_t>(static_cast<double>(Value) * Share * (1 - 1e-15)));
  }

  void addUpTheTree() {
    for (size_t Id = Paths.size(); Id-- > 0;) {
      PathFigures &Path = Paths[Id];
      Path.FunctionTotalNs = Id == 0 ? Path.SelfNs : Path.IsRecursive ? 0 : Path.TotalNs;
      if (Id != 0 && !Path.IsCut) {
        Paths[Path.Parent].TotalNs += Path.TotalNs;
        Paths[Path.Parent].TotalIsEstimated |= hasCutTime(Id);
      }
    }
  }

  bool hasCutTime(size_t Id) const { return Id < CutBelow.size() && CutBelow[Id] != 0; }

  void sortByFunction() {
    for (uint32_t Id = 1; Id < Paths.size(); ++Id)
      ByFunction.push_back(Id);
    std::sort(ByFunction.begin(), ByFunction.end(), [&](uint32_t A, uint32_t B) {
      return Functions[A] != Functions[B] ? std::less<>()(Functions[A], Functions[B])
                                          : !Paths[A].IsCut && Paths[B].IsCut;
    });
  }

  void rewind(Vector<Visit> &Visits) const {
    for (size_t I = Calls.size(); I-- > 0;)
      Visits[Calls[I].Caller].NextCall = I;
  }

  /// A depth-first search of the calls into cut paths. Returns all paths, callees first.
  Vector<uint32_t> orderCalleesFirst(Vector<Visit> &Visits) {
    std::sort(Calls.begin(), Calls.end(),
              [](const CallFigures &A, const CallFigures &B) { return A.Caller < B.Caller; });
    Visits.resize(Paths.size());
    rewind(Visits);
    Vector<uint32_t> Order;
    for (uint32_t Start = 0; Start < Paths.size(); ++Start) {
      if (Visits[Start].Seen)
        continue;
      Visits[Start].Seen = true;
      Visits[Start].From = Start;
      for (uint32_t Id = Start; Visits[Start].FinishOrder == 0;) {
        Visit &Here = Visits[Id];
        if (Here.NextCall == Calls.size() || Calls[Here.NextCall].Caller != Id) {
          Order.push_back(Id);
          Here.FinishOrder = static_cast<uint32_t>(Order.size());
          Id = Here.From;
          continue;
        }
        uint32_t Callee = Calls[Here.NextCall++].Callee;
        if (!Visits[Callee].Seen) {
          Visits[Callee].Seen = true;
          Visits[Callee].From = Id;
          Id = Callee;
        }
      }
    }
    return Order;
  }

  /// Past the limit, a whole path's new edges hang on its function's cut path, which nothing may
  /// call. Such a one is treated as a callee of the whole paths.
  void adoptUncalledCutPaths() {
    Vector<Visit> Visits;
    orderCalleesFirst(Visits);
    IsAdopted.resize(Paths.size());
    for (size_t I = 0; I < ByFunction.size(); ++I) {
      uint32_t Cut = ByFunction[I];
      if (!Paths[Cut].IsCut || Visits[Cut].From != Cut)
        continue;
      for (size_t Before = I; Before-- > 0;) {
        uint32_t Whole = ByFunction[Before];
        if (Paths[Whole].IsCut || Functions[Whole] != Functions[Cut])
          break;
        if (Paths[Whole].IsUnused)
          continue;
        // A callee that was guessed to be native has no calls, but a signal may have come in it.
        Calls.push_back(
            {Whole, Cut, 0, CallKind::Callback, std::max<uint64_t>(Paths[Whole].Calls, 1)});
        IsAdopted[Cut] = 1;
      }
    }
  }

  /// Cut paths do not say whom they worked for, so their callers share by their numbers of calls.
  void shareOutCutPaths() {
    Vector<Visit> Visits;
    Vector<uint32_t> Order = orderCalleesFirst(Visits);
    rewind(Visits);
    auto Shares = [&](const CallFigures &Call) {
      return Visits[Call.Callee].FinishOrder < Visits[Call.Caller].FinishOrder;
    };
    for (const CallFigures &Call : Calls)
      if (Shares(Call))
        Visits[Call.Callee].CallsLeft += Call.Calls;

    for (uint32_t Id : Order) {
      PathFigures &Path = Paths[Id];
      for (size_t I = Visits[Id].NextCall; I < Calls.size() && Calls[I].Caller == Id; ++I) {
        if (!Shares(Calls[I]))
          continue;
        Visit &Callee = Visits[Calls[I].Callee];
        uint64_t Ns = scale(Callee.NsLeft, Calls[I].Calls, Callee.CallsLeft);
        Callee.NsLeft -= Ns;
        Callee.CallsLeft -= Calls[I].Calls;
        Path.CutNs += Ns;
      }
      Path.TotalNs += Path.CutNs;
      Path.TotalIsEstimated |= Path.IsCut || Path.CutNs != 0;
      Visits[Id].NsLeft = Path.TotalNs;
    }

    CutBelow.resize(Paths.size());
    for (size_t Id = Paths.size(); Id-- > 0;) {
      if (Paths[Id].IsCut)
        continue;
      CutBelow[Id] += Paths[Id].CutNs;
      if (Id != 0)
        CutBelow[Paths[Id].Parent] += CutBelow[Id];
    }
  }

  /// Cut time that was reached through a whole path to a function is in its total already.
  void countCutFunctionsOnce() {
    uint64_t Counted = 0;
    const layout::Function *Current = nullptr;
    for (uint32_t Id : ByFunction) {
      PathFigures &Path = Paths[Id];
      if (Functions[Id] != Current)
        Counted = 0;
      Current = Functions[Id];
      if (IsAdopted[Id])
        Path.FunctionTotalNs = 0;
      else if (Path.IsCut && Counted != 0)
        Path.FunctionTotalNs -= scale(Path.TotalNs - Path.SelfNs, Counted, CutBelow[0]);
      else if (!Path.IsCut && !Path.IsRecursive)
        Counted += CutBelow[Id];
    }
  }

  Vector<PathFigures> &Paths;
  const Vector<const layout::Function *> &Functions;
  Vector<CallFigures> Calls;   // those into cut paths
  Vector<uint32_t> ByFunction; // a function's whole paths come before its cut one
  Vector<uint8_t> IsAdopted;
  Vector<uint64_t> CutBelow; // for each whole path, the cut time in its total
};

} // namespace tally

#endif
