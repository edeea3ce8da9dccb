// Checks the options' values, and supplies the defaults that depend on other options.

#include "driver/commands/options.h"

#include "driver/analysis/metrics.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::commands {
namespace {

using llvm::Error;
using llvm::StringRef;
using render::ReportOptions;
using render::View;

constexpr size_t TopNotGiven = SIZE_MAX;
constexpr size_t TextRows = 25;
constexpr size_t TextTreeRows = 50;
constexpr size_t TextRowsPerThread = 10;

template <View Chosen> Error setView(StringRef /*Value*/, ReportOptions &Into) {
  if (Into.Shows != View::Flat && Into.Shows != Chosen)
    return fail("more than one view was asked for",
                "give only one of --tree, --function, --kinds, --sites, --groups, --values, "
                "--ranks, --mpi, --about, --memory "
                "and --events");
  Into.Shows = Chosen;
  return Error::success();
}

template <std::vector<std::string> analysis::Query::*Words>
Error addWord(StringRef Value, ReportOptions &Into) {
  (Into.Rows.*Words).push_back(Value.str());
  return Error::success();
}

Error setFunction(StringRef Value, ReportOptions &Into) {
  if (!Into.Function.empty())
    return fail("--function was given twice", "ask for one function at a time");
  Into.Function = Value.str();
  return setView<View::Function>(Value, Into);
}

Error setFormat(StringRef Value, ReportOptions &Into) {
  using render::Format;
  return choose<Format>("format", Value,
                        {{"text", Format::Text}, {"json", Format::Json}, {"csv", Format::Csv}},
                        Into.As);
}

Error setSort(StringRef Value, ReportOptions &Into) {
  using analysis::SortKey;
  for (model::MetricId Id = 0; Id < layout::MetricKindCount; ++Id) {
    if (Value.equals_insensitive(analysis::metricName(Id))) {
      Into.Rows.Sort = SortKey::MetricSelf;
      Into.Rows.Metric = Id;
      return Error::success();
    }
  }
  return choose<SortKey>("sort key", Value,
                         {{"self", SortKey::Self},
                          {"total", SortKey::Total},
                          {"calls", SortKey::Calls},
                          {"per-call", SortKey::PerCall},
                          {"name", SortKey::Name}},
                         Into.Rows.Sort);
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
    {"--tree", nullptr, "Show the call tree", setView<View::Tree>},
    {"--function", "NAME", "Show the callers and callees of a function", setFunction},
    {"--kinds", nullptr, "Show the kinds of call that each function makes", setView<View::Kinds>},
    {"--sites", nullptr, "Show call sites, with their targets", setView<View::Sites>},
    {"--groups", nullptr, "Show the time in each group and library", setView<View::Groups>},
    {"--values", nullptr, "Show the values that the program recorded", setView<View::Values>},
    {"--memory", nullptr, "Show where the memory is, and how it grew", setView<View::Memory>},
    {"--events", nullptr, "Show the last events, oldest first", setView<View::Events>},
    {"--ranks", nullptr, "Set the ranks and nodes of a job side by side", setView<View::Ranks>},
    {"--mpi", nullptr, "Show a job's messages and collectives", setView<View::Mpi>},
    {"--about", nullptr, "Show what ran, and how", setView<View::About>},
    {"--threads", nullptr, "Show each thread by itself", setFlag<&ReportOptions::PerThread>},
    {"--only", "KIND", "Keep only direct, virtual, indirect, native or special sites", setKind},
    {"--filter", "TEXT", "Keep only names that hold TEXT; may be repeated",
     addWord<&analysis::Query::Filters>},
    {"--exclude", "TEXT", "Leave out names that hold TEXT; may be repeated",
     addWord<&analysis::Query::Excludes>},
    {"--group", "NAME", "Keep only the members of a group; may be repeated",
     addWord<&analysis::Query::Groups>},
    {"--sort", "KEY", "Sort by self, total, calls, per-call, name or a metric", setSort},
    {"--top", "N", "Show N rows, or all", setTop},
    {"--net", nullptr, "Take the probes' estimated time out of each function",
     setFlag<&ReportOptions::IsNet>},
    {"--full-names", nullptr, "Do not shorten names", setFlag<&ReportOptions::FullNames>},
    {"--format", "FORMAT", "Write text (the default), json or csv", setFormat},
    {"-o,--output", "FILE", "Write the report to FILE, whole or not at all",
     setText<&ReportOptions::OutputFile>},
};

size_t defaultTop(const ReportOptions &Chosen) {
  if (Chosen.As != render::Format::Text || Chosen.Shows == View::Events)
    return 0;
  if (Chosen.Shows == View::Tree)
    return Chosen.PerThread ? TextRows : TextTreeRows;
  return Chosen.PerThread ? TextRowsPerThread : TextRows;
}

Error checkTogether(const ReportOptions &Chosen) {
  using analysis::SortKey;
  if (Chosen.Rows.Kind && Chosen.Shows != View::Sites && Chosen.Shows != View::Kinds)
    return fail("--only does not apply to this view", "use it alone, or with --sites or --kinds");
  if (Chosen.PerThread &&
      (Chosen.Shows == View::Ranks || Chosen.Shows == View::Mpi || Chosen.Shows == View::About))
    return fail("--threads does not apply to this view", "leave it out");
  SortKey Key = Chosen.Rows.Sort.value_or(SortKey::Calls);
  if (Chosen.Shows == View::Sites && Key != SortKey::Calls && Key != SortKey::Name)
    return fail("sites have no times to sort by", "sort them by calls or name");
  if (Chosen.Shows == View::Values && Chosen.Rows.Sort)
    return fail("values are always in the order of their names", "leave --sort out");
  if (Chosen.Shows == View::Events && Chosen.Rows.Sort)
    return fail("events are always in the order of time", "leave --sort out");
  return Error::success();
}

} // namespace

llvm::ArrayRef<OptionFor<ReportOptions>> reportOptions() { return Options; }

llvm::Expected<ReportOptions> applyOptions(const GivenOptions &Given) {
  ReportOptions Chosen;
  Chosen.Rows.Top = TopNotGiven;
  if (Error Failure = applyTable(Options, Given, Chosen))
    return Failure;
  if (Chosen.Rows.Kind && Chosen.Shows == View::Flat)
    Chosen.Shows = View::Sites;
  // The view of memory always has a line for each thread.
  Chosen.PerThread &= Chosen.Shows != View::Memory;
  if (Chosen.Shows == View::Events)
    Chosen.GroupsEvents = std::exchange(Chosen.PerThread, false);
  bool SortsByTotal = Chosen.Shows == View::Tree || Chosen.Shows == View::Function;
  if (SortsByTotal && Chosen.Rows.Sort == analysis::SortKey::MetricSelf)
    Chosen.Rows.Sort = analysis::SortKey::MetricTotal;
  if (Chosen.Rows.Top == TopNotGiven)
    Chosen.Rows.Top = defaultTop(Chosen);
  if (Error Failure = checkTogether(Chosen))
    return Failure;
  return Chosen;
}

} // namespace tally::commands
