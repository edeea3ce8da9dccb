// Hands a profile to the view in the chosen format.

#include "driver/reports/report.h"

#include "driver/analysis/metrics.h"
#include "driver/reports/regions/regions.h"

namespace tally::reports {

llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out) {
  model::Names Names(Whole.Code);
  analysis::Selector Select(Options.Rows, Names);
  std::vector<const model::Thread *> Threads = analysis::threadsOf(Whole);
  std::vector<model::FunctionId> Centres;
  if (Options.Shows == View::Function)
    if (llvm::Error Failure = Select.find(Options.Function, Threads).moveInto(Centres))
      return Failure;

  Report Subject{Whole, Options, Names, Select, Threads, Centres};
  if (llvm::Error Failure = checkGroups(Subject))
    return Failure;
  Subject.Metrics = analysis::metricsOf(Whole);
  if (Options.Rows.Sort >= analysis::SortKey::MetricSelf &&
      !llvm::is_contained(Subject.Metrics, Options.Rows.Metric)) {
    llvm::StringRef Name = analysis::metricName(Options.Rows.Metric);
    return fail("cannot sort by " + Name + ": the run did not measure it",
                "run the program with TALLY_METRICS=" + Name);
  }
  switch (Options.As) {
  case Format::Text:
    writeText(Subject, Out);
    break;
  case Format::Json:
    writeJson(Subject, Out);
    break;
  case Format::Csv:
    writeCsv(Subject, Out);
    break;
  }
  return llvm::Error::success();
}

} // namespace tally::reports
