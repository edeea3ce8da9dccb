// Turns a thread's self times into totals.
//
// Most paths know their caller, and their totals are sums. A shared path does not say whom it
// worked for. Its time is followed upwards in many small parts, each of which picks a caller by the
// numbers of calls until it comes to a path that is certain. A part counts once for each function
// that it passes, so no total exceeds that of a function which is always above it.

#ifndef TALLY_RT_FORMAT_TOTALS_H
#define TALLY_RT_FORMAT_TOTALS_H

#include "rt/format/figures.h"
#include "rt/format/hash.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

namespace tally {

/// Works out TotalNs, FunctionTotalNs and TotalIsEstimated from the rest.
/// Vector is std::vector, or the runtime's own kind of vector.
template <template <typename...> class Vector> class Totals {
public:
  /// Functions tells for each path which function it is.
  static void compute(Vector<PathFigures> &Paths, const Vector<CallFigures> &Calls,
                      const Vector<const layout::Function *> &Functions) {
    Totals Work(Paths);
    for (PathFigures &Path : Paths) {
      Path.TotalNs = Path.SelfNs;
      Path.FunctionTotalNs = 0;
    }
    if (std::any_of(Paths.begin(), Paths.end(), [](auto &Path) { return Path.IsShared; })) {
      Work.findCallers(Calls, Functions);
      Work.markEstimates();
      Work.followUncertainTime();
    }
    Work.addUpTheTree();
  }

private:
  /// A part that has picked this many callers takes only older ones from then on, and so gets out.
  static constexpr uint32_t MostChoices = 256;
  /// These two bound the work for each record, whatever the records are.
  static constexpr uint32_t MostSteps = 1024;
  static constexpr uint64_t PartsPerCaller = 64;
  static constexpr uint64_t MostParts = 8192;

  struct Caller {
    uint32_t Callee, Id;
    uint64_t Calls; // in the end, with those of the callee's older callers
  };
  struct State {
    uint32_t Certain = 0;  // the nearest path, from this one up, with no shared path at or above it
    uint32_t Function = 0; // the same path for all that have its function
    uint32_t FirstCaller = 0, CallerCount = 0, OlderCallers = 0;
    uint32_t Turn = 0;       // moves on with each choice of a caller
    uint64_t PassedBy = 0;   // the latest part to pass it
    uint64_t CountedFor = 0; // the latest part to count for the function that it stands for
  };

  explicit Totals(Vector<PathFigures> &Paths) : Paths(Paths) {}

  bool isCertain(size_t Id) const { return States.empty() || States[Id].Certain == Id; }

  void addUpTheTree() {
    for (size_t Id = Paths.size(); Id-- > 0;) {
      PathFigures &Path = Paths[Id];
      if (!isCertain(Id))
        continue;
      Path.FunctionTotalNs = Id == 0 ? Path.SelfNs : Path.IsRecursive ? 0 : Path.TotalNs;
      if (Id != 0)
        Paths[Path.Parent].TotalNs += Path.TotalNs;
    }
  }

  void findCallers(const Vector<CallFigures> &Calls,
                   const Vector<const layout::Function *> &Functions) {
    States.resize(Paths.size());
    for (uint32_t Id = 1; Id < Paths.size(); ++Id) {
      bool IsCertain = !Paths[Id].IsShared && isCertain(Paths[Id].Parent);
      States[Id].Certain = IsCertain ? Id : States[Paths[Id].Parent].Certain;
      States[Id].Turn = static_cast<uint32_t>(hashPair(Id, 0));
    }
    for (const CallFigures &Call : Calls)
      if (Paths[Call.Callee].IsShared && Call.Caller != Call.Callee) {
        Callers.push_back({Call.Callee, Call.Caller, Call.Calls});
        States[Call.Callee].OlderCallers += Call.Caller < Call.Callee ? 1 : 0;
      }
    groupByFunction(Functions);
    std::sort(Callers.begin(), Callers.end(), [](const Caller &A, const Caller &B) {
      return std::tie(A.Callee, A.Id, A.Calls) < std::tie(B.Callee, B.Id, B.Calls);
    });
    for (uint32_t At = 0; At < Callers.size(); ++At) {
      State &Callee = States[Callers[At].Callee];
      if (Callee.CallerCount++ == 0)
        Callee.FirstCaller = At;
      else
        Callers[At].Calls += std::min(Callers[At - 1].Calls, UINT64_MAX - Callers[At].Calls);
    }
  }

  void groupByFunction(const Vector<const layout::Function *> &Functions) {
    Vector<uint32_t> Order;
    for (uint32_t Id = 0; Id < Paths.size(); ++Id)
      Order.push_back(Id);
    std::sort(Order.begin(), Order.end(), [&](uint32_t A, uint32_t B) {
      return Functions[A] != Functions[B] ? std::less<>()(Functions[A], Functions[B]) : A < B;
    });
    for (size_t First = 0, End = 0; First < Order.size(); First = End) {
      for (; End < Order.size() && Functions[Order[End]] == Functions[Order[First]]; ++End)
        States[Order[End]].Function = Order[First];
      adoptIfUncalled(&Order[First], &Order[End - 1] + 1);
    }
  }

  /// Past the limit, the new edges of a function's paths hang on its cut path below the root, which
  /// nothing may have called. That one is treated as a callee of the older paths.
  void adoptIfUncalled(const uint32_t *First, const uint32_t *End) {
    const uint32_t *Twin = std::find_if(First, End, [&](uint32_t Id) {
      return Paths[Id].IsShared && Paths[Id].Parent == 0 && States[Id].OlderCallers == 0;
    });
    for (; Twin != End && First != Twin; ++First)
      if (!Paths[*First].IsUnused) {
        // A callee that was guessed to be native has no calls, but a signal may have come in it.
        Callers.push_back({*Twin, *First, std::max<uint64_t>(Paths[*First].Calls, 1)});
        ++States[*Twin].OlderCallers;
      }
  }

  /// A total is an estimate if time below it went to a shared path that others could call too.
  void markEstimates() {
    Vector<uint32_t> HighestAnchor;
    for (uint32_t Id = 0; Id < Paths.size(); ++Id)
      HighestAnchor.push_back(Paths[Id].IsShared ? Paths[Id].Parent : Id);
    for (const Caller &From : Callers)
      HighestAnchor[From.Id] = std::min(HighestAnchor[From.Id], Paths[From.Callee].Parent);
    for (size_t Id = Paths.size(); Id-- > 1;) {
      PathFigures &Path = Paths[Id];
      HighestAnchor[Path.Parent] = std::min(HighestAnchor[Path.Parent], HighestAnchor[Id]);
      Path.CallsShared = HighestAnchor[Id] < Id;
      Path.TotalIsEstimated |= Path.CallsShared;
    }
  }

  void followUncertainTime() {
    uint64_t Sum = 0;
    for (uint32_t Id = 1; Id < Paths.size(); ++Id)
      if (!isCertain(Id))
        Sum += std::exchange(Paths[Id].TotalNs, 0) / MostParts;
    // Where all functions of a large cycle call each other, there are too many callers to try each.
    uint64_t Thinning = (2 * Callers.size() / MostParts) + 1;
    uint64_t Parts = std::min(PartsPerCaller * (Callers.size() + 1), MostParts);
    uint64_t LargestPart = (Sum + Paths.size()) * ((MostParts / Parts) + 1);
    for (uint32_t Id = 1; Id < Paths.size(); ++Id) {
      uint64_t Left = isCertain(Id) ? 0 : Paths[Id].SelfNs;
      // Even a path with little time should not give all of it to one of its callers.
      uint64_t Count = (Left / LargestPart) +
                       std::max<uint64_t>(2 * uint64_t{States[Id].CallerCount} / Thinning, 1);
      for (; Left != 0; --Count) {
        uint64_t Ns = Left / Count;
        Left -= Ns;
        follow(Id, Ns);
      }
    }
  }

  /// The golden ratio spreads the choices of one path evenly, however few there are.
  uint32_t pickCaller(uint32_t Id, bool MustBeOlder) {
    State &Callee = States[Id];
    uint32_t Count = MustBeOlder ? Callee.OlderCallers : Callee.CallerCount;
    if (Count == 0)
      return Paths[Id].Parent;
    const Caller *First = &Callers[Callee.FirstCaller];
    Callee.Turn += 0x9e3779b9;
    auto Pick = static_cast<uint64_t>(__uint128_t{First[Count - 1].Calls} * Callee.Turn >> 32);
    return std::partition_point(First, First + Count - 1,
                                [&](const Caller &From) { return From.Calls <= Pick; })
        ->Id;
  }

  void follow(uint32_t Id, uint64_t Ns) {
    ++Part;
    Passed.resize(0);
    for (uint32_t Choices = 0; !isCertain(Id);) {
      Passed.push_back(Id);
      Id = Passed.size() == MostSteps ? States[Id].Certain
           : Paths[Id].IsShared       ? pickCaller(Id, ++Choices > MostChoices)
                                      : Paths[Id].Parent;
    }
    Paths[Id].TotalNs += Ns;
    for (uint32_t Steps = 0; Id != 0 && Steps < MostSteps; ++Steps, Id = Paths[Id].Parent)
      States[States[Id].Function].CountedFor = Part;
    // The outermost call of each function is the one that counts.
    for (size_t At = Passed.size(); At-- > 0;) {
      PathFigures &Path = Paths[Passed[At]];
      State &Here = States[Passed[At]];
      if (std::exchange(Here.PassedBy, Part) != Part)
        Path.TotalNs += Ns;
      if (std::exchange(States[Here.Function].CountedFor, Part) != Part)
        Path.FunctionTotalNs += Ns;
    }
  }

  Vector<PathFigures> &Paths;
  Vector<State> States;   // empty if no path is shared
  Vector<Caller> Callers; // of shared paths, by callee and then oldest first
  Vector<uint32_t> Passed;
  uint64_t Part = 0;
};

} // namespace tally

#endif
