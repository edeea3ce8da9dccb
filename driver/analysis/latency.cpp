// See latency.h.

#include "driver/analysis/latency.h"

#include "driver/analysis/sums.h"
#include "driver/model/names.h"
#include "rt/format/latency.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace tally::analysis {
namespace {

using llvm::StringRef;

/// Adds up the entries of one duration, of which a large job has many.
void mergeDurations(std::vector<model::DurationCount> &Durations) {
  std::map<uint64_t, uint64_t> Calls;
  for (const model::DurationCount &One : Durations)
    Calls[One.Ns] += One.Calls;
  Durations.clear();
  for (const auto &[Ns, Count] : Calls)
    Durations.push_back({Ns, Count});
}

void settle(LatencyRow &Row) {
  mergeDurations(Row.Durations);
  for (const model::DurationCount &One : Row.Durations)
    Row.Calls += One.Calls;
  llvm::stable_sort(Row.Slowest, [](const auto &A, const auto &B) { return A.Ns > B.Ns; });
  Row.Slowest.resize(std::min(Row.Slowest.size(), layout::SlowestCalls));
  // The slowest call has its exact time, unless an interval has lost sight of it.
  constexpr uint64_t HalfBucket = 50;
  uint64_t Top = Row.Durations.back().Ns;
  bool IsKnown = !Row.Slowest.empty() && Row.Slowest.front().Ns + (Top / HalfBucket) + 1 >= Top;
  Row.MaxNs = IsKnown ? Row.Slowest.front().Ns : Top;
}

std::set<model::FunctionId> findSuspended(const model::Profile &Whole) {
  std::set<model::FunctionId> Found;
  for (const model::Process &One : Whole.Processes)
    if (One.Latencies)
      Found.insert(One.Latencies->Suspended.begin(), One.Latencies->Suspended.end());
  return Found;
}

std::string whyWithheld(StringRef Name) {
  return ("'" + Name.take_front(model::LongNameBytes) +
          "' has no latencies: its calls switch fibers, and a timer stops at the switch. Time them "
          "with the program's own clock and TALLY_VALUE.")
      .str();
}

std::string whyUnmatched(const model::Profile &Whole, StringRef Name) {
  model::Names Names(Whole.Code);
  std::vector<StringRef> Choices;
  std::string Start = ("TALLY_LATENCY names '" + Name + "', ").str();
  for (const FunctionRow &Row : sumFunctions(threadsOf(Whole))) {
    StringRef Brief = Names.brief(Row.Fn).take_front(model::LongNameBytes);
    StringRef Last = Brief.contains("::") ? Brief.rsplit("::").second : Brief;
    if (Name == Brief || Name == Last || Name == Names.symbol(Row.Fn))
      return Start + "which ran but has light probes or none, and so no timer. Build its file with "
                     "tally-cc or tally-c++, without --tally-light.";
    Choices.push_back(Last);
  }
  std::string Suggestion = suggestionFor(Name, Choices);
  return Start + "which never ran or was inlined" +
         (Suggestion.empty() ? ". " : ": " + Suggestion) +
         "Check the name against `tally report --top all`, mark the function noinline, or put a "
         "TALLY_REGION in it.";
}

} // namespace

uint64_t LatencyRow::percentile(uint64_t Thousandths) const {
  constexpr uint64_t All = 1000;
  __uint128_t Below = 0;
  for (const model::DurationCount &One : Durations)
    if (Below += One.Calls; Below * All >= __uint128_t{Calls} * Thousandths)
      return Below == Calls && One.Calls == 1 ? MaxNs : std::min(One.Ns, MaxNs);
  return MaxNs;
}

bool hasLatencies(const model::Profile &Whole) {
  return llvm::any_of(Whole.Processes,
                      [](const model::Process &One) { return bool(One.Latencies); });
}

std::vector<LatencyRow> sumLatencies(const model::Profile &Whole) {
  RowsBy<model::FunctionId, LatencyRow> ByFunction;
  std::set<model::FunctionId> Suspended = findSuspended(Whole);
  for (const model::Process &One : Whole.Processes) {
    if (!One.Latencies)
      continue;
    for (const model::Latency &Part : One.Latencies->Functions) {
      if (Suspended.count(Part.Fn) != 0)
        continue;
      LatencyRow &Row = ByFunction[Part.Fn];
      Row.Fn = Part.Fn;
      Row.TotalNs += Part.TotalNs;
      llvm::append_range(Row.Durations, Part.Durations);
      for (const model::SlowCall &Call : Part.Slowest)
        Row.Slowest.emplace_back(Call).Rank = One.Rank;
    }
  }
  std::vector<LatencyRow> Rows = ByFunction.take();
  llvm::for_each(Rows, settle);
  llvm::stable_sort(Rows, [](const auto &A, const auto &B) { return A.TotalNs > B.TotalNs; });
  return Rows;
}

void addNotesOnLatencies(const model::Profile &Whole, std::vector<std::string> &Notes) {
  std::map<StringRef, bool> Matches;
  bool WasCrowded = false;
  for (const model::Process &One : Whole.Processes) {
    if (!One.Latencies)
      continue;
    WasCrowded |= One.Latencies->WasCrowded;
    for (const model::LatencyName &Asked : One.Latencies->Names)
      Matches[Asked.Name] |= Asked.IsMatched;
  }
  size_t Explained = 0;
  for (const auto &[Name, IsMatched] : Matches)
    if (!IsMatched && ++Explained <= layout::MostLatencyNames)
      Notes.push_back(whyUnmatched(Whole, Name));
  if (std::set<model::FunctionId> Suspended = findSuspended(Whole); !Suspended.empty()) {
    model::Names Names(Whole.Code);
    for (model::FunctionId Fn : Suspended)
      if (++Explained <= layout::MostLatencyNames)
        Notes.push_back(whyWithheld(Names.brief(Fn)));
  }
  if (WasCrowded)
    Notes.emplace_back(
        "Some calls are in no histogram: a process has room for 8,192, one for each "
        "thread and name. Name fewer functions in TALLY_LATENCY, or use fewer regions.");
}

} // namespace tally::analysis
