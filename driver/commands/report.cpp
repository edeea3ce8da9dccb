// `tally report`: reads the chosen files, and fits the report to where it is going.

#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/profiles.h"
#include "driver/support/output.h"

namespace tally::commands {
namespace {

int runReport(const Arguments &Given) {
  llvm::Expected<render::ReportOptions> Options = checkedReportOptions(Given.Options);
  if (!Options)
    return refuse(Options.takeError());
  return report(selectionOf(Given), *Options, STDOUT_FILENO);
}

} // namespace

llvm::Expected<render::ReportOptions> checkedReportOptions(const GivenOptions &Given) {
  llvm::Expected<render::ReportOptions> Options = applyOptions(Given);
  if (Options)
    if (llvm::Error Failure = checkOutput({"the report", Options->OutputFile}))
      return Failure;
  return Options;
}

int report(const reader::Selection &Chosen, render::ReportOptions Options, int Descriptor) {
  bool IsJson = Options.As == render::Format::Json;
  reader::ReadOptions How{{Options.IsNet}, reader::UsualWholePaths};
  How.ReadsEvents = IsJson || Options.Shows == render::View::Events;
  How.ReadsStaticData = IsJson || Options.Shows == render::View::Memory;
  std::unique_ptr<reader::Reading> Read = readOrExplain(Chosen, How);
  if (!Read)
    return FailureStatus;
  if (Options.As == render::Format::Csv)
    printNotes(Read->Whole);
  Output To{"the report", Options.OutputFile, Descriptor};
  Options.Width = widthFor(To, Options.Width);
  return finish(writeOutput(To, [&](llvm::raw_ostream &Out) {
    return reports::writeReport(Read->Whole, Options, Out, Read->rereader());
  }));
}

Command reportCommand() {
  return {"report",
          "[PATH...]",
          "Show where the time and the calls went",
          SelectionHelp,
          optionsOf(SelectionOptions, IntervalOptions, reportOptions()),
          runReport};
}

} // namespace tally::commands
