// Interning, and the sums of figures.

#include "driver/model/profile.h"

#include <mutex>

namespace tally::model {
namespace {

thread_local bool WasRefused;

uint32_t refuse() {
  WasRefused = true;
  return 0;
}

/// Of the copies of an inline function, some may have no probes or no debug information.
bool saysMore(const Function &New, const Function &Known) {
  return std::tuple(!New.IsNative, New.Line != 0, !New.File.empty(), !New.Library.empty()) >
         std::tuple(!Known.IsNative, Known.Line != 0, !Known.File.empty(), !Known.Library.empty());
}

/// A region is in all the groups that any of its begins names.
bool addsGroups(const Function &New, const Function &Known) {
  constexpr size_t MaxListBytes = 1024;
  return New.IsRegion && !New.Groups.empty() && Known.Groups.size() < MaxListBytes &&
         ("," + Known.Groups + ",").str().find(("," + New.Groups + ",").str()) == std::string::npos;
}

} // namespace

Figures &operator+=(Figures &Sum, const Figures &More) {
  Sum.Calls += More.Calls;
  Sum.ChildCalls += More.ChildCalls;
  Sum.SelfNs += More.SelfNs;
  Sum.TotalNs += More.TotalNs;
  Sum.OverheadNs += More.OverheadNs;
  Sum.SelfSamples += More.SelfSamples;
  Sum.TotalSamples += More.TotalSamples;
  if (More.ShortestNs != 0 && (Sum.ShortestNs == 0 || More.ShortestNs < Sum.ShortestNs))
    Sum.ShortestNs = More.ShortestNs;
  Sum.LongestNs = std::max(Sum.LongestNs, More.LongestNs);
  Sum.AllTimed &= More.AllTimed;
  Sum.SelfIsEstimated |= More.SelfIsEstimated;
  Sum.TotalIsEstimated |= More.TotalIsEstimated;
  Sum.Heap += More.Heap;
  for (const Value &One : More.Values)
    addValue(Sum.Values, One);
  Sum.Metrics += More.Metrics;
  return Sum;
}

Figures shareOfFunction(const Path &Part) {
  Figures Share = Part.Own;
  Share.TotalNs = Part.FunctionTotalNs;
  Share.Metrics.keepFunctionShare(Part.IsRecursive);
  if (Part.IsRecursive) {
    Share.TotalSamples = 0;
    Share.TotalIsEstimated = false;
  }
  return Share;
}

std::vector<FunctionId> lastSeenIn(const Thread &Seen) {
  std::vector<FunctionId> Functions;
  for (PathId Id = Seen.LastSeen; Id != 0; Id = Seen.Paths[Id].Parent)
    Functions.push_back(Seen.Paths[Id].Fn);
  std::reverse(Functions.begin(), Functions.end());
  return Functions;
}

Catalog::Catalog() {
  Functions.push_back({intern(UnprobedName), intern(""), 0, /*IsNative=*/true});
  Sites.emplace_back();
}

bool Catalog::takeRefusal() { return std::exchange(WasRefused, false); }

llvm::StringRef Catalog::intern(llvm::StringRef Text) {
  if (auto Found = Strings.find(Text); Found != Strings.end())
    return Found->getKey();
  static std::mutex LateLock;
  std::lock_guard<std::mutex> Guard(LateLock);
  return (IsFrozen || LateStrings.count(Text) != 0 ? LateStrings : Strings)
      .insert(Text)
      .first->getKey();
}

FunctionId Catalog::addFunction(const Function &New, bool OnePerSymbol) {
  // Stands for the file of every region, which keeps them apart from functions of the same name.
  static const char Anywhere = 0;
  std::pair Key(New.Symbol.data(), New.IsRegion   ? &Anywhere
                                   : OnePerSymbol ? nullptr
                                                  : New.File.data());
  if (IsFrozen) {
    auto Found = FunctionIds.find(Key);
    bool IsKnown = Found != FunctionIds.end() && !saysMore(New, Functions[Found->second]) &&
                   !addsGroups(New, Functions[Found->second]);
    return IsKnown ? Found->second : refuse();
  }
  auto [Entry, IsNew] = FunctionIds.try_emplace(Key, Functions.size());
  if (IsNew)
    Functions.push_back(New);
  else if (Function &Known = Functions[Entry->second]; addsGroups(New, Known))
    Known.Groups = intern((Known.Groups + "," + New.Groups).str());
  else if (saysMore(New, Functions[Entry->second]))
    Functions[Entry->second] = New;
  return Entry->second;
}

SiteId Catalog::addSite(const Site &New, uint32_t Position) {
  bool HasLine = New.Line != 0;
  std::tuple Key(New.Caller, HasLine ? New.File.data() : nullptr, New.Line,
                 HasLine ? New.Column : Position);
  if (IsFrozen) {
    auto Found = SiteIds.find(Key);
    return Found != SiteIds.end() ? Found->second : refuse();
  }
  auto [Entry, IsNew] = SiteIds.try_emplace(Key, Sites.size());
  if (IsNew)
    Sites.push_back(New);
  return Entry->second;
}

} // namespace tally::model
