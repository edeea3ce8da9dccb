// Works out whom the sites of a process have called.
//
// No probe sees both ends of a light call. The site knows a symbol or an address, and the callee
// counts its entries. So a call that was recorded as native is matched here with the light function
// that has that name or address.

#ifndef TALLY_RT_FORMAT_LIGHT_CALLEES_H
#define TALLY_RT_FORMAT_LIGHT_CALLEES_H

#include "rt/format/light_walk.h"
#include "rt/format/wording.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tally {

/// A multimap that is filled, sorted, and only then asked. It needs nothing but a Vector.
template <template <typename...> class Vector, typename Value> class SortedIndex {
public:
  /// Texts are interned, so their addresses serve as keys.
  using Key = std::pair<uintptr_t, uintptr_t>;
  static Key keyOf(const void *First, uintptr_t Second = 0) {
    return {reinterpret_cast<uintptr_t>(First), Second};
  }

  void add(Key Name, Value New) { Entries.push_back({Name, Entries.size(), New}); }
  void sort() {
    std::sort(Entries.begin(), Entries.end(), [](const Entry &A, const Entry &B) {
      return A.Name != B.Name ? A.Name < B.Name : A.Order < B.Order;
    });
  }
  /// Keeps the first value of each key.
  void sortAndKeepFirst() {
    sort();
    auto HaveOneName = [](const Entry &A, const Entry &B) { return A.Name == B.Name; };
    Entries.resize(std::unique(Entries.begin(), Entries.end(), HaveOneName) - Entries.begin());
  }

  Value *find(Key Name) {
    size_t At = startOf(Name);
    return At != Entries.size() && Entries[At].Name == Name ? &Entries[At].Held : nullptr;
  }
  /// In the order in which they were added, and no more than Most of them.
  template <typename Action> void forEach(Key Name, size_t Most, Action Act) {
    for (size_t At = startOf(Name); At != Entries.size() && Entries[At].Name == Name && Most-- != 0;
         ++At)
      Act(Entries[At].Held);
  }
  template <typename Action> void forAll(Action Act) {
    for (Entry &One : Entries)
      Act(One.Held);
  }

private:
  struct Entry {
    Key Name;
    size_t Order;
    Value Held;
  };
  size_t startOf(Key Name) {
    return std::partition_point(Entries.begin(), Entries.end(),
                                [&](const Entry &One) { return One.Name < Name; }) -
           Entries.begin();
  }
  Vector<Entry> Entries;
};

/// All pointers to functions are into the image.
template <template <typename...> class Vector> class LightCallees {
public:
  using Function = layout::Function;
  template <typename Value> using Index = SortedIndex<Vector, Value>;
  using Key = typename Index<int>::Key;

  /// All records of one light function, and what the whole process did with it.
  struct Account {
    const Function *Fn = nullptr;
    uint64_t Entries = 0;
    uint64_t Unexplained = 0; // of those, by the calls that have been matched so far
    bool IsCharged = false;   // with the cost of its first call
  };

  /// A bound on the work for a symbol that very many functions answer to.
  static constexpr size_t MostNamesakes = 1024;

  explicit LightCallees(const Image &Records) : Records(Records) {}

  void read(const layout::LightCode &Code) {
    ListWalk Lists(Records);
    auto Add = [&](const Function &Fn) {
      Accounts.add(identityOf(Fn), {&Fn});
      ByName.add(nameOf(Fn), &Fn);
      ByName.add(addressOf(Fn), &Fn);
    };
    for (const auto &Newest : Code.Newest)
      Lists.forEach(rt::load(Newest), [&](const layout::LightFunction &Copy) {
        if (const Function *Fn = Records.find(Copy.Fn))
          Add(*Fn);
      });
    Accounts.sortAndKeepFirst();
    // A function that was open at a fork, and is not called again, has only its address.
    Vector<const Function *> Inherited;
    Lists.forEach(rt::load(Code.NewestAddress), [&](const layout::LightAddress &Known) {
      // Where two threads meet an address at once, the record of the slower one stays empty.
      const Function *Fn = Records.find(rt::load(Known.Fn));
      if (Fn)
        ByAddress.add({Known.Address, 0}, Fn);
      if (layout::isLight(Fn) && !accountOf(*Fn))
        Inherited.push_back(Fn);
    });
    for (const Function *Fn : Inherited)
      Add(*Fn);
    Lists.forEachInSet<layout::AliasSet>(Records.header().Sections, [&](const layout::Alias &One) {
      if (const Function *Fn = Records.find(One.Fn))
        ByName.add(Index<int>::keyOf(One.Symbol), Fn);
    });
    Accounts.sortAndKeepFirst();
    ByName.sort();
    ByAddress.sort();
  }

  static Key identityOf(const Function &Fn) {
    const void *File = wording::isOnePerSymbol(Fn.Flags) ? nullptr : Fn.File;
    return Index<int>::keyOf(Fn.Symbol, reinterpret_cast<uintptr_t>(File));
  }
  static Key nameOf(const Function &Fn) { return Index<int>::keyOf(Fn.Symbol); }
  static Key addressOf(const Function &Fn) { return Index<int>::keyOf(Fn.Library, ~Fn.Address); }

  /// Null unless Fn is a light function that has run a probe.
  Account *accountOf(const Function &Fn) {
    return layout::isLight(&Fn) ? Accounts.find(identityOf(Fn)) : nullptr;
  }
  /// Takes a LightTarget::Target. Null if the records do not say.
  const Function *functionAt(uintptr_t Target) {
    if (Target >= layout::TargetIsGone)
      return Records.find(reinterpret_cast<const Function *>(Target - layout::TargetIsGone));
    const Function *const *Found = ByAddress.find({Target, 0});
    return Found ? *Found : nullptr;
  }
  /// Gives each function that has Native's symbol for an alias.
  template <typename Action> void forEachNamesake(const Function &Native, Action Act) {
    if (Native.Symbol)
      ByName.forEach(nameOf(Native), MostNamesakes, Act);
  }

  static bool mayReach(const layout::Site &From, const Function &Fn) {
    return (Fn.Flags & layout::FunctionIsLocal) == 0 || (From.Flags & layout::SiteCallsLocal) != 0;
  }

  /// The light function behind the calls from a site to Native, or null. One that the linker is
  /// unlikely to have chosen counts only with Guesses, and if it has enough entries to explain.
  Account *match(const Function &Caller, const layout::Site &From, const Function &Native,
                 uint64_t Calls, bool Guesses) {
    // Only the program's own address for a function can be a PLT entry, which has just a name.
    if (Native.LoadedAt != 0)
      if (Account *Found = matchTarget(Native); Found || Native.File != Records.header().Executable)
        return Found;
    Account *Best = nullptr;
    using Merits = std::tuple<bool, bool, bool, bool, uint64_t>;
    Merits BestScore;
    forEachNamesake(Native, [&](const Function *Fn) {
      Account *One = mayReach(From, *Fn) ? accountOf(*Fn) : nullptr;
      // A kill or a snapshot may come between a call and its entry.
      if (!One || (One->Entries == 0 && Calls > 1))
        return;
      bool IsWrapper = isNamed(Fn->Symbol, "__wrap_");
      bool IsNear = Fn->Library == Caller.Library;
      bool IsLikely = IsNear || Fn->Library == Native.Library || !Native.Library ||
                      (Fn->Flags & layout::FunctionIsInline) != 0;
      bool HasEnough = One->Unexplained >= Calls;
      // ThinLTO makes static functions global, and several may then have one name.
      Merits Score = {HasEnough, IsWrapper, IsNear, Fn->File == Caller.File, ~One->Unexplained};
      if ((!Best || Score > BestScore) && (IsLikely || (Guesses && HasEnough)) &&
          !(IsWrapper && isNamed(From.CalleeSymbol, "__real_"))) {
        Best = One;
        BestScore = Score;
      }
    });
    return Best;
  }

private:
  bool isNamed(const layout::Text *Symbol, std::string_view Prefix) const {
    std::string_view Name = Records.text(Symbol);
    return std::mismatch(Prefix.begin(), Prefix.end(), Name.begin(), Name.end()).first ==
           Prefix.end();
  }

  Account *matchTarget(const Function &Native) {
    const Function *There = functionAt(Native.LoadedAt);
    if (layout::isLight(There) && There->Address == Native.Address)
      return accountOf(*There);
    // Its library may have been unloaded since.
    const Function *const *Found = ByName.find(addressOf(Native));
    return Found ? accountOf(**Found) : nullptr;
  }

  const Image &Records;
  Index<Account> Accounts;
  Index<const Function *> ByName; // and by address in a file
  Index<const Function *> ByAddress;
};

} // namespace tally

#endif
