// Adds the counts of light probes to a thread's figures.
//
// They belong to no call path. So each light function, and each function that one calls, gets one
// pathless entry among the paths, and the calls run between those. Where light and full probes
// meet, the tree has taken the light function for native code, and that is put right here.

#ifndef TALLY_RT_FORMAT_LIGHT_COUNTS_H
#define TALLY_RT_FORMAT_LIGHT_COUNTS_H

#include "rt/format/figures.h"
#include "rt/format/light_callees.h"

namespace tally {

template <template <typename...> class Vector> class LightCounts {
public:
  explicit LightCounts(const Image &Records) : Records(Records), Callees(Records) {}

  /// Copies all counts at once, since a call and its entry may be on different threads.
  void read(const Vector<const layout::Thread *> &Threads) {
    Code = ListWalk(Records).findSection<layout::LightCode>(Records.header().Sections);
    if (!Code)
      return;
    Callees.read(*Code);
    // A running program counts a call before its entry. Read the other way round, no entry that
    // has a site passes for a callback.
    for (bool AreEntries : {true, false}) {
      ListWalk Lists(Records);
      for (const layout::Thread *Record : Threads)
        LightWalk(Records, Lists).forEachCounter(*Code, *Record, [&](const LightCounter &Found) {
          if ((Found.SiteIndex == 0) == AreEntries)
            copy(*Record, Found);
        });
      Damaged |= Lists.isDamaged();
    }
    Counts.sort();
    matchCallees();
  }

  bool isDamaged() const { return Damaged; }

  /// Figures is a ThreadFigures. Call it once for each thread.
  template <typename Figures>
  void addTo(Figures &Result, const layout::Thread &Record, double NsPerTick) {
    if (Code)
      Adder<Figures>(*this, Result, Record).add(NsPerTick);
  }

private:
  using Function = layout::Function;
  using Account = typename LightCallees<Vector>::Account;
  template <typename Value> using Index = SortedIndex<Vector, Value>;

  struct Count {
    const Function *Caller; // null for the entries of Callee
    const Function *Callee;
    uint32_t SiteIndex;
    uint64_t Calls;

    const layout::Site &site() const { return layout::sitesOf(*Caller)[SiteIndex - 1]; }
  };

  static bool isNative(const Function &Fn) { return (Fn.Flags & layout::FunctionIsNative) != 0; }

  void copy(const layout::Thread &Record, const LightCounter &Found) {
    Count New = {Found.Fn, Found.Fn, Found.SiteIndex, rt::load(*Found.Calls)};
    if (New.Calls == 0)
      return;
    if (Found.SiteIndex == 0) {
      New.Caller = nullptr;
    } else {
      New.Callee = Found.Target ? Callees.functionAt(rt::load(*Found.Target))
                                : Records.find(New.site().Callee);
      New.Calls *= std::max<uint64_t>(New.site().Lanes, 1);
    }
    // The callee of a running program may be newer than the list of addresses that was read.
    if (!New.Callee)
      return;
    if (Account *Own = New.Caller ? nullptr : Callees.accountOf(*New.Callee)) {
      Own->Entries += New.Calls;
      Own->Unexplained += New.Calls;
    }
    Counts.add(Index<int>::keyOf(&Record), New);
  }

  /// Certain matches come first, so that the guesses know which entries are left.
  void matchCallees() {
    auto Explain = [](Count &One, Account *Found) {
      if (Found) {
        One.Callee = Found->Fn;
        Found->Unexplained -= std::min(Found->Unexplained, One.Calls);
      }
    };
    Counts.forAll([&](Count &One) {
      if (Account *Found = Callees.accountOf(*One.Callee); Found && !One.Caller)
        One.Callee = Found->Fn;
      else
        Explain(One, Found);
    });
    for (bool Guesses : {false, true})
      Counts.forAll([&](Count &One) {
        if (One.Caller && isNative(*One.Callee))
          Explain(One, Callees.match(*One.Caller, One.site(), *One.Callee, One.Calls, Guesses));
      });
  }

  template <typename Figures> class Adder {
  public:
    Adder(LightCounts &Process, Figures &Result, const layout::Thread &Record)
        : Process(Process), Callees(Process.Callees), Result(Result), Record(Record) {}

    void add(double NsPerTick) {
      forEachCount([&](const Count &One) {
        for (const Function *Fn : {One.Caller, One.Callee})
          if (Fn)
            Tallies.add(Index<int>::keyOf(Fn), {Fn});
      });
      Tallies.sortAndKeepFirst();
      correctTree();
      correctInheritedNodes();
      forEachCount([&](const Count &One) { addCount(One); });
      Tallies.forAll([&](Tally &One) { settle(One, NsPerTick); });
      auto IsEmpty = [](const CallFigures &Call) { return Call.Calls == 0; };
      Result.Calls.resize(std::remove_if(Result.Calls.begin(), Result.Calls.end(), IsEmpty) -
                          Result.Calls.begin());
    }

  private:
    /// One function on this thread.
    struct Tally {
      const Function *Fn = nullptr;
      uint32_t Path = 0; // 0 until it needs one
      uint64_t Entries = 0;
      uint64_t Explained = 0;
      double TicksQ8 = 0;
    };

    template <typename Action> void forEachCount(Action Act) {
      Process.Counts.forEach(Index<int>::keyOf(&Record), SIZE_MAX, Act);
    }
    Tally &tallyOf(const Function *Fn) { return *Tallies.find(Index<int>::keyOf(Fn)); }

    uint32_t pathOf(Tally &One) {
      static constexpr layout::Node NoNode = {};
      if (One.Path == 0) {
        One.Path = static_cast<uint32_t>(Result.Paths.size());
        PathFigures Path;
        Path.IsPathless = true;
        Result.Paths.push_back(Path);
        Result.Nodes.push_back(&NoNode);
        Result.Functions.push_back(One.Fn);
      }
      return One.Path;
    }

    /// Gives native nodes the light functions that they prove to be, and lists the callbacks that
    /// may prove to be calls from light sites.
    void correctTree() {
      for (CallFigures &Call : Result.Calls) {
        const Function *&Callee = Result.Functions[Call.Callee];
        if (Call.SiteIndex == 0)
          continue;
        const Function &Caller = *Result.Functions[Call.Caller];
        const layout::Site &From = layout::sitesOf(Caller)[Call.SiteIndex - 1];
        Account *Found = isNative(*Callee) ? Callees.match(Caller, From, *Callee, Call.Calls, true)
                                           : Callees.accountOf(*Callee);
        if (!Found)
          continue;
        Callee = Found->Fn;
        Result.Paths[Call.Callee].ChildCalls = 0;
        if (!layout::hasTargets(layout::kindOf(From.Flags)))
          Call.Kind = CallKind::Direct;
        Found->Unexplained -= std::min(Found->Unexplained, Call.Calls);
        if (Tally *Own = Tallies.find(Index<int>::keyOf(Callee)))
          Own->Explained += Call.Calls;
      }
      // Those from a light function's own node, or from the root, are the likeliest.
      for (bool AreLikely : {true, false})
        for (size_t I = 0; I < Result.Calls.size(); ++I) {
          const CallFigures &Call = Result.Calls[I];
          const Function &Callee = *Result.Functions[Call.Callee];
          bool IsLikely = Call.Caller == 0 || layout::isLight(Result.Functions[Call.Caller]);
          if (Call.SiteIndex == 0 && !layout::isRegion(&Callee) && IsLikely == AreLikely) {
            Callbacks.add(Callees.nameOf(Callee), I);
            Callbacks.add(Callees.addressOf(Callee), I);
          }
        }
      Callbacks.sort();
    }

    /// The same for those of calls that were open at a fork, which no site of the child has made.
    void correctInheritedNodes() {
      for (size_t Id = 1; Id < Result.Paths.size(); ++Id) {
        const Function *&Fn = Result.Functions[Id];
        const Function *Caller = Result.Functions[Result.Paths[Id].Parent];
        if (Result.Nodes[Id]->OpenedBy != layout::Opener::Fork || !Caller || !isNative(*Fn))
          continue;
        if (Account *Found = Callees.match(*Caller, {}, *Fn, /*Calls=*/0, /*Guesses=*/false)) {
          Fn = Found->Fn;
          Result.Paths[Id].ChildCalls = 0;
        }
      }
    }

    void addCall(const Count &One, uint32_t Callee, uint64_t Calls) {
      uint32_t Caller = pathOf(tallyOf(One.Caller));
      Result.Calls.push_back({Caller, Callee, One.SiteIndex,
                              kindOfCall(One.site(), *Result.Functions[Callee]), Calls});
      Result.Paths[Caller].ChildCalls += Calls;
    }

    /// Returns how many of the calls no function with full probes has counted as callbacks.
    uint64_t takeCallbacks(const Count &One) {
      uint64_t Left = One.Calls;
      bool HasTargets = layout::hasTargets(layout::kindOf(One.site().Flags));
      uint32_t Last = 0;
      auto Take = [&](size_t I) {
        CallFigures Entry = Result.Calls[I];
        if (!HasTargets && !Callees.mayReach(One.site(), *Result.Functions[Entry.Callee]))
          return;
        Last = Entry.Callee;
        uint64_t Taken = std::min(Left, Entry.Calls);
        Left -= Taken;
        Result.Calls[I].Calls -= Taken;
        if (const Function *Above = Result.Functions[Entry.Caller]; Above && isNative(*Above))
          Result.Paths[Entry.Caller].ChildCalls -=
              std::min(Taken, Result.Paths[Entry.Caller].ChildCalls);
        if (Taken != 0)
          addCall(One, Entry.Callee, Taken);
      };
      constexpr size_t Most = LightCallees<Vector>::MostNamesakes;
      if (One.Callee->LoadedAt != 0)
        Callbacks.forEach(Callees.addressOf(*One.Callee), Most, Take);
      if (One.Callee->Symbol && Last == 0)
        Callbacks.forEach(Callees.nameOf(*One.Callee), Most, Take);
      Callees.forEachNamesake(*One.Callee, [&](const Function *Fn) {
        if (Last == 0 && !layout::isLight(Fn))
          Callbacks.forEach(Callees.nameOf(*Fn), Most, Take);
      });
      if (Last == 0 || Left == 0)
        return Left;
      // These had yet to enter when the tree was read.
      addCall(One, Last, Left);
      Result.Paths[Last].Calls += Left;
      return 0;
    }

    void addCount(const Count &One) {
      const layout::LightCode &Costs = *Process.Code;
      Tally &Callee = tallyOf(One.Callee);
      auto Times = static_cast<double>(One.Calls);
      if (!One.Caller) {
        Callee.Entries += One.Calls;
        Callee.TicksQ8 += Times * Costs.CountCostQ8;
        return;
      }
      bool HasTargets = layout::hasTargets(layout::kindOf(One.site().Flags));
      tallyOf(One.Caller).TicksQ8 += Times * (HasTargets ? Costs.TargetCostQ8 : Costs.CountCostQ8);
      if (uint64_t Calls = isNative(*One.Callee) ? takeCallbacks(One) : One.Calls) {
        uint32_t Path = pathOf(Callee);
        addCall(One, Path, Calls);
        Result.Paths[Path].Calls += Calls;
        Callee.Explained += Calls;
      }
    }

    /// Entries that no site explains are callbacks. A fiber that has moved to this thread may have
    /// counted their calls on another, so there are no more of them than the whole process has.
    void settle(Tally &One, double NsPerTick) {
      Account *Own = Callees.accountOf(*One.Fn);
      if (Own && Own->Unexplained != 0 && One.Entries > One.Explained) {
        uint64_t Calls = std::min(One.Entries - One.Explained, Own->Unexplained);
        Own->Unexplained -= Calls;
        uint32_t Path = pathOf(One);
        Result.Calls.push_back({0, Path, 0, CallKind::Callback, Calls});
        Result.Paths[Path].Calls += Calls;
      }
      if (One.Path == 0)
        return;
      // One that does not count its entries finds its place only on the way to a call.
      PathFigures &Path = Result.Paths[One.Path];
      uint64_t Places = One.Entries != 0 ? One.Entries : std::min(Path.Calls, Path.ChildCalls);
      double TicksQ8 = One.TicksQ8 + (static_cast<double>(Places) * Process.Code->PlaceCostQ8);
      // Its first call in the process writes its records, which takes new pages of the file.
      constexpr double FirstCallInCalls = 2500;
      if (Own && !std::exchange(Own->IsCharged, true))
        TicksQ8 += FirstCallInCalls * Process.Records.header().CallCostQ8;
      auto Ns = static_cast<uint64_t>(std::min(TicksQ8 / 256 * NsPerTick, 1e18));
      Path.OverheadNs = std::min(Ns, Result.WallNs - Result.OverheadNs);
      Result.OverheadNs += Path.OverheadNs;
    }

    LightCounts &Process;
    LightCallees<Vector> &Callees;
    Figures &Result;
    const layout::Thread &Record;
    Index<Tally> Tallies;
    Index<size_t> Callbacks; // by name and by address, into Result.Calls
  };

  const Image &Records;
  const layout::LightCode *Code = nullptr;
  LightCallees<Vector> Callees;
  Index<Count> Counts; // by thread
  bool Damaged = false;
};

} // namespace tally

#endif
