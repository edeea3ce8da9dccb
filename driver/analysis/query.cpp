// Filters, sorts and cuts rows, and finds functions by name.

#include "driver/analysis/query.h"

#include "driver/analysis/regions.h"
#include "driver/model/preorder.h"
#include "pass/shared/names/name_parts.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::analysis {
namespace {

using llvm::StringRef;
using model::FunctionId;
using model::PathId;

double nsPerCall(const model::Figures &Sum) {
  return Sum.Calls == 0 ? 0 : static_cast<double>(Sum.TotalNs) / static_cast<double>(Sum.Calls);
}

uint64_t weightOf(const model::Figures &Own, StringRef Key) {
  if (Key == SortKey::Cpu || Key == SortKey::TotalCpu)
    return Own.Cpu.TotalNs;
  return Key == SortKey::Calls ? 0 : Key == SortKey::Blocked ? Own.Cpu.BlockedNs : Own.TotalNs;
}

/// Keeps the Count paths with the most time, or else calls, in and below them, so that the parent
/// of a kept path is kept.
void keepHeaviest(const std::vector<model::Path> &Paths, StringRef Key, size_t Count,
                  std::vector<PathId> &Ids) {
  std::vector<std::pair<uint64_t, uint64_t>> Weights(Paths.size());
  for (PathId Id : llvm::reverse(Ids)) {
    const model::Figures &Own = Paths[Id].Own;
    Weights[Id] = std::max(Weights[Id], {weightOf(Own, Key), Own.Calls});
    Weights[Paths[Id].Parent] = std::max(Weights[Paths[Id].Parent], Weights[Id]);
  }
  llvm::sort(Ids,
             [&](PathId A, PathId B) { return std::tie(Weights[B], A) < std::tie(Weights[A], B); });
  Ids.resize(Count);
  llvm::sort(Ids);
}

void sortByTime(std::vector<SiteRow> &Rows, uint64_t Target::*Time) {
  std::vector<std::pair<uint64_t, SiteRow>> Timed;
  Timed.reserve(Rows.size());
  for (SiteRow &Row : Rows) {
    uint64_t Ns = Row.sum().*Time;
    Timed.emplace_back(Ns, std::move(Row));
  }
  llvm::stable_sort(Timed, [](const auto &A, const auto &B) { return A.first > B.first; });
  llvm::move(llvm::make_second_range(Timed), Rows.begin());
}

/// "push_back" and "vector<>::push_back" both mean "std::vector<>::push_back".
bool endsInName(StringRef Qualified, StringRef Name) {
  return Qualified.consume_back(Name) && (Qualified.empty() || Qualified.take_back(2) == "::");
}

bool holdsAny(llvm::ArrayRef<StringRef> Names, llvm::ArrayRef<std::string> Words) {
  for (StringRef Name : Names)
    if (llvm::any_of(Words, [&](StringRef Word) { return Name.contains_insensitive(Word); }))
      return true;
  return false;
}

} // namespace

bool Query::keeps(llvm::ArrayRef<StringRef> Names) const {
  return (Filters.empty() || holdsAny(Names, Filters)) && !holdsAny(Names, Excludes);
}

bool Query::asksForGroup(StringRef Group) const {
  return Groups.empty() || llvm::any_of(Groups, [&](StringRef Name) {
           return Group.equals_insensitive(Name.trim());
         });
}

Query Query::withAllRows() const {
  Query Copy = *this;
  Copy.Top = 0;
  return Copy;
}

bool Selector::isInGroups(FunctionId Fn) const {
  return Wanted.Groups.empty() || llvm::any_of(groupsOf(Names.catalog(), Fn), [&](StringRef Group) {
           return Wanted.asksForGroup(Group);
         });
}

bool Selector::mentions(FunctionId Fn, llvm::ArrayRef<std::string> Words) {
  if (Words.empty())
    return false;
  auto [Entry, IsNew] = Mentions.try_emplace({Names.full(Fn).data(), Words.data()});
  if (IsNew)
    Entry->second = llvm::any_of(Words, [&](StringRef Word) {
      // Parameters and template arguments are not on show, and name all sorts of other things.
      bool WantsDetails = Word.find_first_of("<>()") != StringRef::npos;
      return Word == Names.symbol(Fn) || Names.brief(Fn).contains_insensitive(Word) ||
             (WantsDetails && Names.full(Fn).contains_insensitive(Word));
    });
  return Entry->second;
}

bool Selector::nameComesFirst(FunctionId A, FunctionId B) {
  auto StartOf = [&](FunctionId Fn) { return Names.brief(Fn).take_front(model::LongNameBytes); };
  return std::pair(StartOf(A).compare_insensitive(StartOf(B)), A) < std::pair(0, B);
}

Selector::Order Selector::orderBy(StringRef Key) {
  using Sum = const model::Figures &;
  auto LargestFirst = [](auto RankOf) {
    return [=](FunctionId FnA, Sum A, FunctionId FnB, Sum B) {
      return std::pair(RankOf(B), FnA) < std::pair(RankOf(A), FnB);
    };
  };
  if (Key == SortKey::Name)
    return [this](FunctionId A, Sum, FunctionId B, Sum) { return nameComesFirst(A, B); };
  if (Key == SortKey::PerCall)
    return LargestFirst(nsPerCall);
  // Calls break the ties of a figure, and total time breaks those of calls.
  if (Key == SortKey::Cpu && Wanted.SortsByMetricTotal)
    Key = SortKey::TotalCpu;
  if (const Figure *By = figureTitled(Key); By && !Wanted.Metric)
    return LargestFirst([By, IsCalls = Key == SortKey::Calls](Sum One) {
      return std::pair(By->Of(One), IsCalls ? One.TotalNs : One.Calls);
    });
  return LargestFirst([this](Sum One) {
    const model::MetricFigure *Found = One.Metrics.find(Wanted.Metric.value_or(0));
    return std::pair(!Found                      ? 0
                     : Wanted.SortsByMetricTotal ? Found->Total
                                                 : Found->Self,
                     One.SelfNs);
  });
}

template <typename Row> void Selector::filterAndSort(std::vector<Row> &Rows, StringRef Default) {
  llvm::erase_if(Rows, [&](const Row &One) { return !isWanted(One.Fn) || isExcluded(One.Fn); });
  Order IsBefore = orderBy(Wanted.Sort.value_or(Default));
  llvm::sort(Rows, [&](const Row &A, const Row &B) { return IsBefore(A.Fn, A.Sum, B.Fn, B.Sum); });
}

Shown<FunctionRow> Selector::functions(Threads Scope) {
  std::vector<FunctionRow> Rows = sumFunctions(Scope);
  filterAndSort(Rows, SortKey::Self);
  return Wanted.keepTop(std::move(Rows));
}

Shown<FunctionRow> Selector::callingFunctions(Threads Scope) {
  auto Made = [&](const FunctionRow &Row) {
    return Wanted.Kind ? Row.Made[static_cast<size_t>(*Wanted.Kind)] : totalOf(Row.Made);
  };
  std::vector<FunctionRow> Rows = sumFunctions(Scope);
  llvm::erase_if(Rows, [&](const FunctionRow &Row) { return Made(Row) == 0; });
  filterAndSort(Rows, SortKey::Self);
  if (Wanted.Sort.value_or(SortKey::Calls) == SortKey::Calls)
    llvm::sort(Rows, [&](const FunctionRow &A, const FunctionRow &B) {
      return std::pair(Made(B), A.Fn) < std::pair(Made(A), B.Fn);
    });
  return Wanted.keepTop(std::move(Rows));
}

Shown<SiteRow> Selector::sites(std::vector<SiteRow> Rows) {
  llvm::erase_if(Rows, [&](const SiteRow &Row) {
    auto IsWanted = [&](const Target &To) { return isWanted(To.Fn); };
    auto IsExcluded = [&](const Target &To) { return isExcluded(To.Fn); };
    return Wanted.Kind.value_or(Row.Kind) != Row.Kind || isExcluded(Row.Caller) ||
           llvm::all_of(Row.Targets, IsExcluded) ||
           (!isWanted(Row.Caller) && llvm::none_of(Row.Targets, IsWanted));
  });
  if (Wanted.Sort == SortKey::Name)
    llvm::sort(Rows, [&](const SiteRow &A, const SiteRow &B) {
      if (A.Caller == B.Caller)
        return std::tie(B.Calls, A.From, A.Kind) < std::tie(A.Calls, B.From, B.Kind);
      return nameComesFirst(A.Caller, B.Caller);
    });
  else if (Wanted.Sort == SortKey::Total || Wanted.Sort == SortKey::Cpu)
    sortByTime(Rows, Wanted.Sort == SortKey::Cpu ? &Target::TotalCpuNs : &Target::TotalNs);
  return Wanted.keepTop(std::move(Rows));
}

Shown<Neighbour> Selector::neighbours(std::vector<Neighbour> Rows) {
  filterAndSort(Rows, SortKey::Total);
  return Wanted.keepTop(std::move(Rows));
}

std::vector<PathId> Selector::filterPaths(const std::vector<model::Path> &Paths) {
  std::vector<bool> Excluded(Paths.size());
  std::vector<bool> Kept(Paths.size());
  for (PathId Id = 1; Id < Paths.size(); ++Id) {
    Excluded[Id] = Excluded[Paths[Id].Parent] || isExcluded(Paths[Id].Fn);
    Kept[Id] = !Excluded[Id] && (Kept[Paths[Id].Parent] || isWanted(Paths[Id].Fn));
  }
  std::vector<PathId> Ids;
  for (auto Id = static_cast<PathId>(Paths.size()); Id-- > 1;) {
    if (Kept[Id]) {
      Kept[Paths[Id].Parent] = true;
      Ids.push_back(Id);
    }
  }
  std::reverse(Ids.begin(), Ids.end());
  return Ids;
}

Shown<TreeRow> Selector::tree(Threads Scope) {
  std::vector<model::Path> Paths = sumPaths(Scope);
  std::vector<PathId> Ids = filterPaths(Paths);
  StringRef Key = Wanted.Sort.value_or(SortKey::Total);
  Order IsBefore = orderBy(Key);
  Shown<TreeRow> Result;
  if (Wanted.Top != 0 && Wanted.Top < Ids.size()) {
    Result.Omitted = Ids.size() - Wanted.Top;
    keepHeaviest(Paths, Wanted.Metric ? SortKey::Total : Key, Wanted.Top, Ids);
  }

  // Sorting by parent first leaves each parent ahead of its children.
  llvm::sort(Ids, [&](PathId IdA, PathId IdB) {
    const model::Path &A = Paths[IdA];
    const model::Path &B = Paths[IdB];
    if (A.Parent != B.Parent || A.IsCut != B.IsCut)
      return std::tie(A.Parent, A.IsCut) < std::tie(B.Parent, B.IsCut);
    return IsBefore(A.Fn, A.Own, B.Fn, B.Own);
  });
  struct Link {
    uint32_t Parent;
  };
  std::vector<Link> Sorted(1);
  std::vector<uint32_t> Positions(Paths.size());
  for (PathId Id : Ids) {
    Positions[Id] = Sorted.size();
    Sorted.push_back({Positions[Paths[Id].Parent]});
  }

  model::Preorder Walk = model::preorderOf(Sorted);
  Result.Rows.reserve(Ids.size());
  for (uint32_t Index : llvm::drop_begin(Walk.Order)) {
    PathId Id = Ids[Index - 1];
    TreeRow Row{Paths[Id]};
    if (Paths[Id].Parent != 0) {
      Row.Node.Parent = Positions[Paths[Id].Parent];
      Row.Depth = Result.Rows[Row.Node.Parent].Depth + 1;
    }
    Row.Id = Positions[Id] = Result.Rows.size();
    Result.Rows.push_back(Row);
  }
  return Result;
}

llvm::Expected<std::vector<FunctionId>> Selector::find(StringRef Name, Threads Scope) {
  std::vector<FunctionId> Known;
  for (const FunctionRow &Row : sumFunctions(Scope))
    Known.push_back(Row.Fn);
  return findAmong(
      Name, Known,
      "A function that was inlined or never called has no row; --lines finds inlined ones");
}

bool Selector::keeps(llvm::ArrayRef<FunctionId> Fns) {
  return llvm::any_of(Fns, [&](FunctionId Fn) { return isWanted(Fn); }) &&
         llvm::none_of(Fns, [&](FunctionId Fn) { return isExcluded(Fn); });
}

llvm::Expected<std::vector<FunctionId>>
Selector::findAmong(StringRef Name, llvm::ArrayRef<FunctionId> Known, StringRef WhyNot) {
  // A region's name may end in anything.
  auto IsExact = [&](FunctionId Fn) { return Names.symbol(Fn) == Name; };
  StringRef Mark = llvm::any_of(Known, IsExact) ? "" : takeMark(Name);
  const std::function<bool(FunctionId)> Tests[] = {
      [&](FunctionId Fn) { return Names.symbol(Fn) == Name || Names.full(Fn) == Name; },
      [&](FunctionId Fn) { return Names.brief(Fn) == Name; },
      [&](FunctionId Fn) {
        StringRef Brief = Names.brief(Fn);
        return endsInName(Brief, Name) || (Brief.consume_back("<>") && endsInName(Brief, Name));
      },
      [&](FunctionId Fn) { return Names.brief(Fn).contains_insensitive(Name); },
      [&](FunctionId Fn) { return Names.full(Fn).contains_insensitive(Name); }};
  for (const auto &Matches : Tests) {
    std::vector<FunctionId> Found;
    llvm::DenseMap<const char *, bool> ByName;
    for (FunctionId Fn : Known) {
      auto [Entry, IsNew] = ByName.try_emplace(Names.full(Fn).data());
      if (IsNew)
        Entry->second = Matches(Fn) && (Mark.empty() || fitsMark(Names.full(Fn), Mark));
      if (Entry->second)
        Found.push_back(Fn);
    }
    if (!Found.empty())
      return Found;
  }

  std::vector<StringRef> Choices;
  for (FunctionId Fn : Known) {
    StringRef Brief = Names.brief(Fn).take_front(model::LongNameBytes);
    Choices.push_back(Brief);
    if (StringRef Last = Brief.rsplit("::").second; !Last.empty())
      Choices.push_back(Last);
  }
  return fail("no function in the profile is named '" + Name +
                  (Mark.empty() ? "" : " {" + Mark.str() + "}") + "'",
              suggestionFor(Name, Choices) + WhyNot);
}

} // namespace tally::analysis
