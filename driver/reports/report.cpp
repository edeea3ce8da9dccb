// Checks the options against the profile, and hands it to the chosen format.

#include "driver/reports/report.h"

#include "driver/reports/views.h"

namespace tally::reports {

llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out, analysis::Rereader ReadAgain) {
  model::Names Names(Whole.Code);
  Report Subject(Whole, Options, Names, Options.Rows, std::move(ReadAgain));
  if (Options.Shows == View::Function)
    if (llvm::Error Failure =
            Subject.Select.find(Options.Function, Subject.AllThreads).moveInto(Subject.Centres))
      return Failure;
  if (llvm::Error Failure = checkGroups(Subject))
    return Failure;
  if (Options.Rows.Metric && !llvm::is_contained(Subject.Metrics, *Options.Rows.Metric))
    return fail("cannot sort by " + *Options.Rows.Sort + ": the run did not measure it",
                "run the program with TALLY_METRICS=" + *Options.Rows.Sort);
  (Options.As == Format::Text   ? writeText
   : Options.As == Format::Json ? writeJson
                                : writeCsv)(Subject, Out);
  return llvm::Error::success();
}

} // namespace tally::reports
