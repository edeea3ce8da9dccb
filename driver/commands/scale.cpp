// `tally scale`: sets runs on different numbers of ranks and threads side by side.

#include "driver/reports/scale/scale.h"
#include "driver/analysis/notes.h"
#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/profiles.h"
#include "driver/page/page.h"
#include "driver/support/output.h"

#include "llvm/Support/FileSystem.h"

namespace tally::commands {
namespace {

struct Settings {
  bool IsWeak = false;
};

constexpr OptionFor<Settings> Options[] = {
    {"--weak", nullptr, "The problem grows with the ranks and threads", setFlag<&Settings::IsWeak>},
};

struct Run {
  Run(std::string Label, std::unique_ptr<reader::Reading> Taken, const render::ReportOptions &Shown)
      : Label(std::move(Label)), Read(std::move(Taken)), Names(Read->Whole.Code),
        Subject(Read->Whole, Shown, Names, {}, Read->rereader()), Figures(Read->Whole) {
    analysis::SlowestTimes Times(Read->Whole);
    Subject.forEachThread([&](const model::Process &Process, const model::Thread &One) {
      if (Process.Rank >= 0 || Read->Whole.Ranks.empty())
        Times.addThread(Process, One);
    });
    Figures.SlowestNs = Times.result();
  }

  std::string Label;
  std::unique_ptr<reader::Reading> Read;
  model::Names Names;
  render::Report Subject;
  analysis::ScaledRun Figures;
};

/// One folder stands for all of its runs.
llvm::Expected<std::vector<std::string>> pathsOf(std::vector<std::string> Operands) {
  constexpr const char *Advice = "give two runs or more, or one folder that holds them";
  if (Operands.size() > 1)
    return Operands;
  std::string Folder = Operands.empty() ? reader::outputFolder() : Operands.front();
  if (!llvm::sys::fs::is_directory(Folder))
    return fail("'" + Folder + "' is not a folder of runs to compare", Advice);
  std::vector<Problem> Skipped;
  llvm::Expected<std::vector<reader::Run>> Runs = reader::runsIn(Folder, Skipped);
  if (!Runs)
    return Runs.takeError();
  if (Runs->size() < 2)
    return fail("'" + Folder + "' holds " + counted(Runs->size(), "run"), Advice);
  Operands.clear();
  for (size_t Number = 1; Number <= Runs->size(); ++Number)
    Operands.push_back(Folder + "@" + std::to_string(Number));
  return Operands;
}

void addNotes(const Run &One, std::vector<std::string> &Notes) {
  model::Profile &Whole = One.Read->Whole;
  Whole.OlderRuns = 0;
  for (const std::string &Note : analysis::notesOn(Whole))
    Notes.push_back("In " + One.Label + ": " + Note);
  if (llvm::any_of(Whole.Processes, [](const model::Process &Each) {
        return Each.Ended != model::Ending::Exit && Each.Ended != model::Ending::Exec;
      }))
    Notes.push_back("In " + One.Label +
                    ": Not every process exited, so the run may have done less.");
}

int scale(llvm::ArrayRef<std::string> Paths, const GivenOptions &Given, bool IsWeak,
          const render::ReportOptions &Shown, const Output &To) {
  std::vector<std::unique_ptr<Run>> Runs;
  for (const std::string &Path : Paths) {
    std::unique_ptr<reader::Reading> Read =
        readOrExplain(selectionOf({Given, {Path}}), {{Shown.IsNet}, reader::UsualWholePaths});
    if (!Read)
      return FailureStatus;
    Runs.push_back(std::make_unique<Run>(Path, std::move(Read), Shown));
  }
  llvm::stable_sort(Runs, [](const auto &A, const auto &B) {
    return A->Figures.workers() < B->Figures.workers();
  });
  std::vector<const analysis::ScaledRun *> Figures;
  for (const std::unique_ptr<Run> &One : Runs)
    Figures.push_back(&One->Figures);
  analysis::Scaling Found(Figures, IsWeak);
  reports::Scale Subject{Found, {}, {}, {}};
  for (const std::unique_ptr<Run> &One : Runs) {
    Subject.Subjects.push_back(&One->Subject);
    Subject.Labels.push_back(One->Label);
    addNotes(*One, Subject.Notes);
  }
  if (Figures.front()->workers() == Figures.back()->workers())
    Subject.Notes.emplace_back("All runs have as many workers; `tally diff` compares such runs.");
  if (Shown.As == render::Format::Csv)
    llvm::for_each(Subject.Notes, printNote);
  return finish(writeOutput(To, [&](llvm::raw_ostream &Out) -> llvm::Error {
    if (Shown.As == render::Format::Html)
      return page::writeScalePage(Subject, Out);
    reports::writeScale(Subject, Out);
    return llvm::Error::success();
  }));
}

int runScale(const Arguments &Given) {
  Settings Chosen;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  llvm::Expected<render::ReportOptions> Shown = applyOptions(Given.Options);
  if (!Shown)
    return refuse(Shown.takeError());
  Output To{"the report", Shown->OutputFile};
  if (llvm::Error Mistake = checkOutput(To))
    return refuse(std::move(Mistake));
  Shown->Width = widthFor(To, Shown->Width);
  llvm::Expected<std::vector<std::string>> Paths = pathsOf(Given.Operands);
  return Paths ? scale(*Paths, Given.Options, Chosen.IsWeak, *Shown, To)
               : finish(Paths.takeError());
}

} // namespace

Command scaleCommand() {
  Command Scale{
      "scale",
      "[RUN... | FOLDER]",
      "Show how a program scales with ranks and threads",
      "Each RUN is a profile, a folder whose newest run is meant, or FOLDER@N. Given one\n"
      "FOLDER (default TALLY_OUTPUT, or else tally.out), it takes all of its runs.",
      optionsOf(Options, IntervalOptions),
      runScale};
  borrowOptions(
      Scale, reportOptions(),
      {"--filter", "--exclude", "--top", "--net", "--full-names", "--format", "-o,--output"});
  return Scale;
}

} // namespace tally::commands
