// `tally diff`: compares two profiles, and fails if a count has grown past a threshold.

#include "driver/reports/diff/diff.h"
#include "driver/analysis/notes.h"
#include "driver/commands/commands.h"
#include "driver/commands/diff_sides.h"
#include "driver/commands/options.h"
#include "driver/commands/profiles.h"
#include "driver/page/page.h"
#include "driver/render/wording.h"
#include "driver/reports/diff/jobs.h"
#include "driver/support/output.h"
#include "driver/support/text.h"

#include <cmath>

namespace tally::commands {
namespace {

using analysis::Change;
using analysis::Count;
using analysis::distance;
using llvm::Error;
using llvm::StringRef;

constexpr int ThresholdStatus = 3;

struct Threshold {
  const Count *Of = &analysis::Counts[0];
  double Growth = 0;
  bool IsPercentage = false;
  std::string Typed;
};

enum class Order : uint8_t { Impact, Self, Total, Calls, Allocations, Bytes, Name };

struct Settings {
  std::vector<Threshold> Thresholds;
  Order By = Order::Impact;
};

Error addThreshold(StringRef Value, Settings &Into) {
  Threshold &Added = Into.Thresholds.emplace_back();
  StringRef Limit = Value;
  if (Value.contains('=')) {
    if (Error Mistake = chooseRow("count", Value.split('=').first.trim(), analysis::Counts,
                                  &Count::Name, Added.Of))
      return Mistake;
    Limit = Value.split('=').second.trim();
  }
  Added.Typed = Limit.str();
  Added.IsPercentage = Limit.consume_back("%");
  if (Limit.trim().getAsDouble(Added.Growth) || !std::isfinite(Added.Growth) || Added.Growth < 0)
    return fail("--threshold cannot be '" + Value + "'",
                "give how much a count may grow, as in calls=5% or allocations=100");
  return Error::success();
}

Error setOrder(StringRef Value, Settings &Into) {
  return choose<Order>("sort key", Value,
                       {{"impact", Order::Impact},
                        {"self", Order::Self},
                        {"total", Order::Total},
                        {"calls", Order::Calls},
                        {"allocations", Order::Allocations},
                        {"bytes", Order::Bytes},
                        {"name", Order::Name}},
                       Into.By);
}

constexpr OptionFor<Settings> Options[] = {
    {"--threshold", "[COUNT=]LIMIT",
     "Exit with status 3 if COUNT grew by more than LIMIT, such as 5% or 100; may be repeated",
     addThreshold},
    {"--sort", "KEY",
     "Sort by impact, by the change in self, total, calls, allocations or bytes, or by name",
     setOrder},
};

Error checkOperands(const Arguments &Given) {
  if (Given.Operands.size() > 2)
    return fail("there are more than two paths to compare",
                "put the profiles of each side in a folder, and give `tally diff OLD NEW`");
  if (Given.Operands.size() < 2 && isGiven(SelectionOptions[0], Given))
    return fail("--all needs two folders", "give them as `tally diff --all OLD NEW`");
  if (Given.Operands.size() < 2 && isGiven(SelectionOptions[2], Given))
    return fail("--run picks only one side", "give both, as `tally diff FOLDER@1 FOLDER@3`");
  return Error::success();
}

/// The largest change is first. Noise counts for nothing, and calls break ties.
void sortChanges(analysis::Comparison &Found, Order By, model::Names &Old, model::Names &New) {
  auto NameOf = [&](const Change &One) {
    return One.Is == analysis::Fate::Removed ? Old.brief(One.Old.Fn) : New.brief(One.New.Fn);
  };
  auto SizeOf = [&](const Change &One) {
    const model::Figures &A = One.Old.Sum;
    const model::Figures &B = One.New.Sum;
    uint64_t Calls = distance(A.Calls, B.Calls);
    uint64_t Total = One.Total.IsReal ? distance(A.TotalNs, B.TotalNs) : 0;
    // In the order of Order.
    uint64_t Sizes[] = {wording::rounded(std::min(analysis::impactOf(One), 1e18)),
                        One.Self.IsReal ? distance(A.SelfNs, B.SelfNs) : 0,
                        Total,
                        Calls,
                        distance(A.Heap.Allocations, B.Heap.Allocations),
                        distance(A.Heap.Bytes, B.Heap.Bytes)};
    return std::tuple(Sizes[static_cast<size_t>(By)], Calls, Total, One.Is != analysis::Fate::Same);
  };
  llvm::sort(Found.Functions, [&](const Change &A, const Change &B) {
    if (By == Order::Name ? NameOf(A) == NameOf(B) : SizeOf(A) == SizeOf(B))
      return std::tie(A.New.Fn, A.Old.Fn) < std::tie(B.New.Fn, B.Old.Fn);
    return By == Order::Name ? NameOf(A) < NameOf(B) : SizeOf(B) < SizeOf(A);
  });
}

std::vector<std::string> notesOn(const reports::Diff &Subject) {
  std::vector<std::string> Notes;
  for (auto [Name, Side] : {std::pair("old", &Subject.Old), std::pair("new", &Subject.New)}) {
    std::string Start = std::string("In the ") + Name + " profile: ";
    const std::vector<model::Process> &All = Side->Whole.Processes;
    for (const std::string &Note : analysis::notesOn(Side->Whole))
      Notes.push_back(Start + Note);
    if (size_t Count = llvm::count_if(All, [](const model::Process &One) {
          return One.Ended != model::Ending::Exit && One.Ended != model::Ending::Exec;
        }))
      Notes.push_back(Start + counted(Count, "process", "processes") +
                      " did not exit, and may have done less for that.");
    model::ThreadTimes Sums = analysis::timesOf(Side->AllThreads);
    if (Sums.StalledNs != 0)
      Notes.push_back(Start + "Threads were stopped or held back for " + timeText(Sums.StalledNs) +
                      ", which is left out.");
    if (analysis::lackedCores(Sums) && !Subject.Found.isOfSets())
      Notes.push_back(Start + "Threads waited for a core for " + timeText(Sums.RunnableNs) +
                      ", which counts as noise.");
    if (!Subject.Found.HasHeap &&
        llvm::any_of(All, [](const model::Process &One) { return One.Heap.IsOn; }))
      Notes.push_back(Start + "Allocations are left out, as not every process counted them.");
  }
  if (Subject.Found.HasTimes && Subject.Found.LeavesOutWaits)
    Notes.emplace_back("The machine was busy, so the times leave out waits for a core.");
  if (!Subject.Found.HasTimes)
    Notes.emplace_back("Times are left out, as a run had TALLY_TIMING=off.");
  if (Subject.Found.IsEvenlyScaled && reports::haveEqualRanks(Subject))
    Notes.emplace_back("The calls are nearly the same and all times changed in one proportion, so "
                       "the cause may be the machine or its load.");
  return Notes;
}

/// Notes each threshold that is exceeded. Missing figures are an error, so that they cannot pass a
/// check.
Error judge(llvm::ArrayRef<Threshold> Thresholds, reports::Diff &Subject) {
  const analysis::Comparison &Found = Subject.Found;
  for (const Threshold &One : Thresholds) {
    if (analysis::isPartial(Subject.Old.Whole) || analysis::isPartial(Subject.New.Whole))
      return fail("cannot check a threshold: calls are missing from a profile");
    if (!One.Of->IsOfHeap && !(Subject.Old.HasCounts && Subject.New.HasCounts))
      return fail(llvm::Twine("cannot check the threshold on ") + One.Of->Name +
                      ": a program has no probes, so nobody counted them",
                  "build both programs with tally-cc or tally-c++");
    if (!llvm::is_contained(Found.Known, One.Of))
      return fail(llvm::Twine("cannot check the threshold on ") + One.Of->Name +
                      ": a profile holds no allocations",
                  "run both programs with TALLY_HEAP=1");
    if (Found.Functions.empty())
      return fail("cannot check a threshold: no function is selected",
                  "check the words of --filter and --exclude");
    uint64_t Old = One.Of->of(Found.Sum.Old);
    uint64_t New = One.Of->of(Found.Sum.New);
    // The slack keeps a growth of exactly 0.7% from exceeding 0.7%.
    double Allowed =
        One.IsPercentage ? static_cast<double>(Old) * One.Growth / 100 * (1 + 1e-15) : One.Growth;
    if (New > Old && Found.Sum.hasChanged(*One.Of) && static_cast<double>(New - Old) > Allowed)
      Subject.Breaches.push_back(std::string(One.Of->Title) + " grew from " + grouped(Old) +
                                 " to " + grouped(New) + ", " + reports::countChange(Old, New) +
                                 ", which is over the threshold of " + One.Typed);
  }
  return Error::success();
}

Error write(const reports::Diff &Subject, llvm::raw_ostream &Out) {
  if (Subject.Options.As == render::Format::Html)
    return page::writeDiffPage(Subject, Out);
  if (Subject.Options.As == render::Format::Text) {
    reports::writeDiffText(Subject, Out);
  } else if (Subject.Options.As == render::Format::Json) {
    reports::writeDiffJson(Subject, Out);
  } else {
    llvm::for_each(Subject.Notes, printNote);
    reports::writeDiffCsv(Subject, Out);
  }
  return Error::success();
}

int diff(const DiffSides &Sides, const Settings &Chosen, const render::ReportOptions &Shown,
         const Output &To) {
  std::unique_ptr<reader::Reading> Old = readOrExplain(Sides[0].Chosen, {{Shown.IsNet}});
  std::unique_ptr<reader::Reading> New = readOrExplain(Sides[1].Chosen, {{Shown.IsNet}});
  if (!Old || !New)
    return FailureStatus;
  model::Names OldNames(Old->Whole.Code);
  model::Names NewNames(New->Whole.Code);
  analysis::Comparison Found =
      analysis::compare({Old->Whole, OldNames}, {New->Whole, NewNames}, Shown.Rows);
  analysis::RunSet OldRuns = runsOf(Sides[0], Old->Whole);
  analysis::RunSet NewRuns = runsOf(Sides[1], New->Whole);
  if (OldRuns.size() > 1 || NewRuns.size() > 1)
    analysis::judgeSets(OldRuns, NewRuns, Found);
  sortChanges(Found, Chosen.By, OldNames, NewNames);
  reports::Diff Subject{
      Shown, {Old->Whole, Shown, OldNames, {}}, {New->Whole, Shown, NewNames, {}}, Found, {}, {}};
  Subject.Notes = notesOn(Subject);
  if (Error Failure = judge(Chosen.Thresholds, Subject))
    return finish(std::move(Failure));
  if (Error Failure = writeOutput(To, [&](llvm::raw_ostream &Out) { return write(Subject, Out); }))
    return finish(std::move(Failure));
  for (const std::string &Breach : Subject.Breaches)
    printError({Breach, ""});
  return Subject.Breaches.empty() ? 0 : ThresholdStatus;
}

int runDiff(const Arguments &Given) {
  Settings Chosen;
  if (Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  if (Error Mistake = checkOperands(Given))
    return refuse(std::move(Mistake));
  llvm::Expected<render::ReportOptions> Shown = applyOptions(Given.Options);
  if (!Shown)
    return refuse(Shown.takeError());
  Output To{"the comparison", Shown->OutputFile};
  if (Error Mistake = checkOutput(To))
    return refuse(std::move(Mistake));
  Shown->Width = widthFor(To, Shown->Width);
  llvm::Expected<DiffSides> Sides = selectSides(Given);
  return Sides ? diff(*Sides, Chosen, *Shown, To) : finish(Sides.takeError());
}

} // namespace

Command diffCommand() {
  Command Diff{
      "diff",
      "[OLD NEW | FOLDER]",
      "Show what changed between two runs",
      "OLD and NEW are each a profile, or a folder whose newest run is meant. Given one\n"
      "FOLDER (default TALLY_OUTPUT, or else tally.out), it compares its last two runs.\n"
      "The runs of one `tally run --repeat` go together, and show how large the noise is.\n"
      "COUNT is one of these, by default the first:\n ",
      optionsOf(Options, SelectionOptions, IntervalOptions),
      runDiff};
  for (const Count &One : analysis::Counts)
    Diff.Details += std::string(" ") + One.Name;
  borrowOptions(
      Diff, reportOptions(),
      {"--filter", "--exclude", "--top", "--net", "--full-names", "--format", "-o,--output"});
  return Diff;
}

} // namespace tally::commands
