// `tally report`: reads the chosen files, and fits the report to where it is going.

#include "driver/reports/report.h"
#include "driver/analysis/lines.h"
#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/profiles.h"
#include "driver/support/output.h"

#include "llvm/Support/FileSystem.h"

namespace tally::commands {
namespace {

/// Whether a word that could also be a function's name is meant as a path.
bool meansProfiles(const std::string &Word) {
  llvm::StringRef Text = Word;
  if (Text.empty() || Text.contains("operator"))
    return false;
  if (Text.contains('/') || Text.ends_with(".tally"))
    return true;
  return llvm::sys::fs::is_directory(Word)
             ? !reader::selectFiles({Word}, /*AllRuns=*/true).Files.empty()
             : !reader::listFile(Word, 1).Sources.empty();
}

/// In `--lines tally.out`, the option has no value.
Arguments withPathsAsOperands(Arguments Given) {
  for (auto &[Known, Typed] : Given.Options)
    if (Known->mayLackValue() && meansProfiles(Typed))
      Given.Operands.push_back(std::exchange(Typed, ""));
  return Given;
}

int runReport(const Arguments &Typed) {
  Arguments Given = withPathsAsOperands(Typed);
  llvm::Expected<render::ReportOptions> Options = checkedReportOptions(Given.Options);
  if (!Options)
    return refuse(Options.takeError());
  return report(selectionOf(Given), *Options, STDOUT_FILENO);
}

/// A function that was inlined everywhere has no callers to show, but it has lines.
void turnToLinesIfInlined(const reader::Selection &Chosen, reader::ReadOptions How,
                          std::unique_ptr<reader::Reading> &Read, render::ReportOptions &Options) {
  auto IsIn = [&](const model::Profile &Whole) {
    model::Names Names(Whole.Code);
    return !llvm::errorToBool(
        analysis::Selector({}, Names)
            .findAmong(Options.Function, analysis::functionsWithInlined(Whole), "")
            .takeError());
  };
  if (!model::hasCpuTimes(Read->Whole) || IsIn(Read->Whole))
    return;
  How.ReadsLines = true;
  auto WithLines = std::make_unique<reader::Reading>(Chosen, How);
  if (!IsIn(WithLines->Whole))
    return;
  printNote("'" + Options.Function + "' was inlined wherever it ran, so these are its lines");
  Read = std::move(WithLines);
  Options.Shows = render::View::Lines;
}

} // namespace

llvm::Expected<render::ReportOptions> checkedReportOptions(const GivenOptions &Given) {
  llvm::Expected<render::ReportOptions> Options = applyOptions(Given);
  if (!Options)
    return Options;
  if (Options->As == render::Format::Html)
    return fail("a report is text, json or csv",
                "for a page, use `tally view` or `tally export --format html`");
  if (llvm::Error Failure = checkOutput({"the report", Options->OutputFile}))
    return Failure;
  return Options;
}

int report(const reader::Selection &Chosen, render::ReportOptions Options, int Descriptor) {
  bool IsJson = Options.As == render::Format::Json;
  reader::ReadOptions How{{Options.IsNet}, reader::UsualWholePaths};
  How.ReadsEvents = IsJson || Options.Shows == render::View::Events;
  How.ReadsStaticData = IsJson || Options.Shows == render::View::Memory;
  How.ReadsLines = Options.Shows == render::View::Lines;
  How.ReadsHotLines = Options.Shows == render::View::Flat && Options.As != render::Format::Csv;
  How.OnlyThreads = Options.OnlyThreads;
  std::unique_ptr<reader::Reading> Read = readOrExplain(Chosen, How);
  if (!Read)
    return FailureStatus;
  if (Options.Shows == render::View::Function && Options.As == render::Format::Text)
    turnToLinesIfInlined(Chosen, How, Read, Options);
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
