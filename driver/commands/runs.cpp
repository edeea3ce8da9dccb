// `tally runs`: lists the runs in a folder, by the numbers that pick them.

#include "driver/reports/scale/runs.h"
#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/profiles.h"
#include "driver/support/output.h"

namespace tally::commands {
namespace {

int runRuns(const Arguments &Given) {
  if (Given.Operands.size() > 1)
    return refuse(fail("there is more than one folder", "list one at a time"));
  llvm::Expected<render::ReportOptions> Shown = checkedReportOptions(Given.Options);
  if (!Shown)
    return refuse(Shown.takeError());
  std::string Folder = Given.Operands.empty() ? reader::outputFolder() : Given.Operands.front();
  std::vector<Problem> Skipped;
  llvm::Expected<std::vector<reader::Run>> Runs = reader::runsIn(Folder, Skipped);
  if (!Runs)
    return finish(Runs.takeError());
  printLosses(Skipped, /*AreFatal=*/false);

  analysis::Shown<reports::RunRow> Listed;
  Listed.Omitted = Runs->size() - Shown->Rows.shownOf(Runs->size());
  for (size_t Index = Listed.Omitted; Index < Runs->size(); ++Index) {
    reader::Selection Chosen;
    reader::addRun((*Runs)[Index], Chosen);
    if (std::unique_ptr<reader::Reading> Read = readOrExplain(Chosen, {{}, /*WholePaths=*/0}))
      Listed.Rows.push_back(reports::runRowOf(Index + 1, Read->Whole));
  }
  Output To{"the list", Shown->OutputFile};
  Shown->Width = widthFor(To, Shown->Width);
  return finish(writeOutput(To, [&](llvm::raw_ostream &Out) {
    reports::writeRunList(Listed, *Shown, Out);
    return llvm::Error::success();
  }));
}

} // namespace

Command runsCommand() {
  Command Runs{"runs",
               "[FOLDER]",
               "List the runs in a folder",
               "Other commands pick one by --run N, or as FOLDER@N. The default FOLDER is\n"
               "TALLY_OUTPUT, or else tally.out, and @N alone is a run of that.",
               {},
               runRuns};
  borrowOptions(Runs, reportOptions(), {"--top", "--format", "-o,--output"});
  return Runs;
}

} // namespace tally::commands
