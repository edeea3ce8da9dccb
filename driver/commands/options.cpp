// Checks the options' values, and supplies the defaults that depend on other options.

#include "driver/commands/options.h"

#include "driver/analysis/metrics.h"
#include "driver/reports/views.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace tally::commands {
namespace {

using llvm::Error;
using llvm::StringRef;
using render::ReportOptions;
using render::View;
using reports::hasTrait;
using reports::Views;

constexpr size_t TopNotGiven = SIZE_MAX;
constexpr size_t TextRows = 25;
constexpr size_t TextTreeRows = 50;
constexpr size_t TextRowsPerThread = 10;

template <size_t Index> Error setView(StringRef Value, ReportOptions &Into) {
  constexpr auto Chosen = static_cast<View>(Index);
  if (Chosen == Into.Shows && !Into.Function.empty())
    return fail(llvm::Twine(Views[Index].Option) + " was given twice",
                "ask for one function at a time");
  if (Into.Shows != View::Flat && Into.Shows != Chosen)
    return fail("more than one view was asked for", llvm::Twine("give only one of ") +
                                                        reports::viewOf(Into).Option + " and " +
                                                        Views[Index].Option);
  Into.Shows = Chosen;
  Into.Function = Value.str();
  return Error::success();
}

template <std::vector<std::string> analysis::Query::*Words>
Error addWord(StringRef Value, ReportOptions &Into) {
  (Into.Rows.*Words).push_back(Value.str());
  return Error::success();
}

Error addThread(StringRef Value, ReportOptions &Into) {
  Into.OnlyThreads.push_back(Value.str());
  return Error::success();
}

Error setFormat(StringRef Value, ReportOptions &Into) {
  using render::Format;
  return choose<Format>("format", Value,
                        {{"text", Format::Text},
                         {"json", Format::Json},
                         {"csv", Format::Csv},
                         {"html", Format::Html}},
                        Into.As);
}

Error setSort(StringRef Value, ReportOptions &Into) {
  for (model::MetricId Id = 0; Id < layout::MetricKindCount; ++Id) {
    if (Value.equals_insensitive(analysis::metricName(Id))) {
      Into.Rows.Sort = analysis::metricName(Id);
      Into.Rows.Metric = Id;
      return Error::success();
    }
  }
  Choices<StringRef> Keys;
  for (StringRef Key : analysis::sortKeys())
    Keys.emplace_back(Key, Key);
  Into.Rows.Metric.reset();
  return choose("sort key", Value, Keys, Into.Rows.Sort);
}

Error setKind(StringRef Value, ReportOptions &Into) {
  Choices<CallKind> Kinds;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Kinds.emplace_back(CallKindNames[Kind], static_cast<CallKind>(Kind));
  return choose("call kind", Value, Kinds, Into.Rows.Kind);
}

Error setTop(StringRef Value, ReportOptions &Into) {
  size_t Top = 0;
  if (!Value.equals_insensitive("all") && (!llvm::to_integer(Value, Top, 10) || Top == 0))
    return fail("--top cannot be '" + Value + "'", "give a number of rows from 1 up, or 'all'");
  Into.Rows.Top = std::min(Top, TopNotGiven - 1);
  return Error::success();
}

constexpr OptionFor<ReportOptions> Options[] = {
    {"--threads", nullptr, "Show each thread by itself", setFlag<&ReportOptions::PerThread>},
    {"--thread", "NAME", "Keep only the threads of this name or id; may be repeated", addThread},
    {"--only", "KIND", "Keep only direct, virtual, indirect, native or special sites", setKind},
    {"--filter", "TEXT", "Keep only names that hold TEXT; may be repeated",
     addWord<&analysis::Query::Filters>},
    {"--exclude", "TEXT", "Leave out names that hold TEXT; may be repeated",
     addWord<&analysis::Query::Excludes>},
    {"--group", "NAME", "Keep only the members of a group; may be repeated",
     addWord<&analysis::Query::Groups>},
    {"--sort", "KEY",
     "Sort by cpu, total-cpu, blocked, self, total, calls, per-call, name, a metric, or the "
     "heap's peak, live, allocations, bytes or short-lived",
     setSort},
    {"--top", "N", "Show N rows, or all", setTop},
    {"--net", nullptr, "Take the probes' estimated time out of each function",
     setFlag<&ReportOptions::IsNet>},
    {"--full-names", nullptr, "Do not shorten names", setFlag<&ReportOptions::FullNames>},
    {"--format", "FORMAT", "Write text (the default), json or csv; diff and scale also write html",
     setFormat},
    {"-o,--output", "FILE", "Write the report to FILE, whole or not at all",
     setText<&ReportOptions::OutputFile>},
};

/// An option for each view but the default, and then the others.
template <size_t... Index>
std::vector<OptionFor<ReportOptions>> allOptions(std::index_sequence<0, Index...>) {
  std::vector<OptionFor<ReportOptions>> All = {
      {Views[Index].Option, Views[Index].ValueName, Views[Index].Help, setView<Index>}...};
  All.insert(All.end(), std::begin(Options), std::end(Options));
  return All;
}

size_t defaultTop(const ReportOptions &Chosen) {
  if (Chosen.As != render::Format::Text || Chosen.Shows == View::Events)
    return 0;
  if (Chosen.Shows == View::Tree)
    return Chosen.PerThread ? TextRows : TextTreeRows;
  return Chosen.PerThread ? TextRowsPerThread : TextRows;
}

Error checkTogether(const ReportOptions &Chosen) {
  using analysis::SortKey;
  if (Chosen.Rows.Kind && !hasTrait(Chosen, reports::TakesKind))
    return fail("--only does not apply to this view", "use it alone, or with --sites or --kinds");
  if (Chosen.PerThread && hasTrait(Chosen, reports::RefusesThreads))
    return fail("--threads does not apply to this view", "leave it out");
  StringRef Key = Chosen.Rows.Sort.value_or(SortKey::Calls);
  if (Chosen.Shows == View::Sites &&
      !llvm::is_contained(std::array{SortKey::Calls, SortKey::Total, SortKey::Cpu, SortKey::Name},
                          Key))
    return fail("sites cannot be sorted by " + Key, "sort them by calls, total, cpu or name");
  if (Chosen.Shows == View::Lines && Chosen.Rows.Sort.value_or(SortKey::Cpu) != SortKey::Cpu)
    return fail("lines are always in the order of their CPU time", "leave --sort out");
  if (StringRef Order = Chosen.Rows.Sort.value_or(SortKey::Calls);
      hasTrait(Chosen, reports::HasOwnOrder) && Order != SortKey::Calls && Order != SortKey::Name)
    return fail("this view cannot be sorted by " + Order,
                "leave --sort out for the order of time, or sort by calls or name");
  if (Chosen.Shows == View::Values && Chosen.Rows.Sort)
    return fail("values are always in the order of their names", "leave --sort out");
  if (Chosen.Shows == View::Events && Chosen.Rows.Sort)
    return fail("events are always in the order of time", "leave --sort out");
  return Error::success();
}

} // namespace

llvm::ArrayRef<OptionFor<ReportOptions>> reportOptions() {
  static const auto All = allOptions(std::make_index_sequence<std::size(Views)>());
  return All;
}

llvm::Expected<ReportOptions> applyOptions(const GivenOptions &Given) {
  ReportOptions Chosen;
  Chosen.Rows.Top = TopNotGiven;
  if (Error Failure = applyTable(reportOptions(), Given, Chosen))
    return Failure;
  if (Chosen.Rows.Kind && Chosen.Shows == View::Flat)
    Chosen.Shows = View::Sites;
  Chosen.GroupsEvents = Chosen.PerThread && Chosen.Shows == View::Events;
  Chosen.PerThread &= !hasTrait(Chosen, reports::HoldsThreads);
  Chosen.Rows.SortsByMetricTotal = hasTrait(Chosen, reports::IsOfTotals);
  if (Chosen.Rows.Top == TopNotGiven)
    Chosen.Rows.Top = defaultTop(Chosen);
  if (Error Failure = checkTogether(Chosen))
    return Failure;
  return Chosen;
}

} // namespace tally::commands
