// Checks the options against the profile, and hands it to the chosen format.

#include "driver/reports/report.h"

#include "driver/analysis/lines.h"
#include "driver/reports/views.h"

namespace tally::reports {
namespace {

llvm::Expected<std::vector<model::FunctionId>> findCentres(const Report &Subject) {
  const ReportOptions &Options = Subject.Options;
  if (Options.Shows == View::Function)
    return Subject.Select.find(Options.Function, Subject.AllThreads);
  if (Options.Shows == View::Lines && !Options.Function.empty())
    return Subject.Select.findAmong(Options.Function, analysis::functionsWithInlined(Subject.Whole),
                                    "An inlined function is known only if a sample fell in it");
  return std::vector<model::FunctionId>();
}

/// Refuses what the profile cannot answer, for lack of samples or of counts.
llvm::Error checkSamples(const Report &Subject) {
  using analysis::SortKey;
  const ReportOptions &Options = Subject.Options;
  if (!Subject.Whole.OnlyThreads.empty() && Subject.AllThreads.empty())
    return fail("no thread has the name or id '" + llvm::join(Subject.Whole.OnlyThreads, "' or '") +
                    "'",
                "--threads lists them; a name may have * and ? in it");
  if (!Subject.HasCounts && (Options.Shows == View::Sites || Options.Shows == View::Kinds))
    return fail("the program has no probes, so nobody counted its calls",
                "build it with tally-cc or tally-c++; --tree and --lines need no probes");
  llvm::StringRef Key = Options.Rows.Sort.value_or(SortKey::Calls);
  bool SortsSites = Options.Shows == View::Sites && Key != SortKey::Calls && Key != SortKey::Name;
  if (!Subject.HasCpuTimes && (Options.Shows == View::Lines || SortsSites ||
                               Key == SortKey::TotalCpu || Key == SortKey::Blocked))
    return fail("the profile has no samples, which lines, CPU times and the times of sites need",
                "run the program again, built with this version of Tally or under `tally run`");
  return llvm::Error::success();
}

} // namespace

llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out, analysis::Rereader ReadAgain) {
  model::Names Names(Whole.Code);
  Report Subject(Whole, Options, Names, Options.Rows, std::move(ReadAgain));
  if (llvm::Error Failure = checkSamples(Subject))
    return Failure;
  if (llvm::Error Failure = findCentres(Subject).moveInto(Subject.Centres))
    return Failure;
  if (llvm::Error Failure = checkGroups(Subject))
    return Failure;
  if (const analysis::Figure *Key = analysis::figureTitled(Options.Rows.Sort.value_or(""));
      Key && (Key->ShownIn & analysis::InHeapTotals) != 0 && !Key->IsPresent(Whole))
    return fail("cannot sort by " + *Options.Rows.Sort + ": the run did not count that",
                "run the program with TALLY_HEAP=1");
  if (Options.Rows.Metric && !showsCpuFirst(Subject) &&
      !llvm::is_contained(Subject.Metrics, *Options.Rows.Metric))
    return fail("cannot sort by " + *Options.Rows.Sort + ": the run did not measure it",
                "run the program with TALLY_METRICS=" + *Options.Rows.Sort);
  (Options.As == Format::Text   ? writeText
   : Options.As == Format::Json ? writeJson
                                : writeCsv)(Subject, Out);
  return llvm::Error::success();
}

} // namespace tally::reports
