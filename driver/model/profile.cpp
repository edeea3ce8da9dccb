// Interning, and the sums of figures.

#include "driver/model/profile.h"

namespace tally::model {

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

FunctionId Catalog::addFunction(const Function &New, bool OnePerSymbol) {
  auto [Entry, IsNew] = FunctionIds.try_emplace(
      {New.Symbol.data(), OnePerSymbol ? nullptr : New.File.data()}, Functions.size());
  if (IsNew)
    Functions.push_back(New);
  // Of the copies of an inline function, some may have no probes or no debug information.
  Function &Known = Functions[Entry->second];
  if (std::tuple(!New.IsNative, New.Line != 0, !New.File.empty()) >
      std::tuple(!Known.IsNative, Known.Line != 0, !Known.File.empty()))
    Known = New;
  return Entry->second;
}

SiteId Catalog::addSite(const Site &New, uint32_t Position) {
  bool HasLine = New.Line != 0;
  auto [Entry, IsNew] = SiteIds.try_emplace(
      {New.Caller, HasLine ? New.File.data() : nullptr, New.Line, HasLine ? New.Column : Position},
      Sites.size());
  if (IsNew)
    Sites.push_back(New);
  return Entry->second;
}

} // namespace tally::model
