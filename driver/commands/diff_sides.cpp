// See diff_sides.h.

#include "driver/commands/diff_sides.h"

#include "driver/commands/profiles.h"
#include "driver/reader/runs/sets.h"
#include "driver/support/text.h"

#include "llvm/Support/FileSystem.h"

#include <map>

namespace tally::commands {
namespace {

DiffSide sideOf(const reader::RunSet &Set, const GivenOptions &Given) {
  DiffSide Side;
  Arguments Files{Given, {}};
  for (size_t Number = 0; Number < Set.size(); ++Number)
    for (const reader::Origin &File : Set[Number]) {
      Files.Operands.push_back(File.Path);
      Side.RunOfFile[File.Path] = Number;
    }
  Side.Chosen = selectionOf(Files);
  return Side;
}

llvm::Expected<DiffSides> lastTwoIn(const std::string &Folder, const GivenOptions &Given) {
  constexpr const char *Advice = "give two profiles or folders, as `tally diff OLD NEW`";
  if (!llvm::sys::fs::is_directory(Folder))
    return fail("'" + Folder + "' is not a folder of runs to compare", Advice);
  std::vector<Problem> Skipped;
  llvm::Expected<std::vector<reader::Run>> Runs = reader::runsIn(Folder, Skipped);
  if (!Runs)
    return Runs.takeError();
  size_t RunCount = Runs->size();
  std::vector<reader::RunSet> Sets = reader::groupIntoSets(std::move(*Runs));
  if (Sets.size() < 2)
    return fail("'" + Folder + "' holds " + (RunCount > 1 ? "one set of " : "") +
                    counted(RunCount, "run"),
                Advice);
  DiffSides Sides = {sideOf(Sets[Sets.size() - 2], Given), sideOf(Sets.back(), Given)};
  llvm::append_range(Sides[1].Chosen.Skipped, Skipped);
  return Sides;
}

/// A folder whose newest run is in a set means that set, unless an option says which runs are
/// meant.
DiffSide sideAt(const std::string &Path, const GivenOptions &Given) {
  DiffSide Plain = {selectionOf({Given, {Path}}), {}};
  if (Plain.Chosen.OlderRuns == 0)
    return Plain;
  std::vector<Problem> Skipped;
  llvm::Expected<std::vector<reader::Run>> Runs = reader::runsIn(Path, Skipped);
  if (!Runs) {
    llvm::consumeError(Runs.takeError());
    return Plain;
  }
  std::vector<reader::RunSet> Sets = reader::groupIntoSets(std::move(*Runs));
  if (Sets.empty() || Sets.back().size() == 1)
    return Plain;
  DiffSide Side = sideOf(Sets.back(), Given);
  llvm::append_range(Side.Chosen.Skipped, Skipped);
  return Side;
}

} // namespace

llvm::Expected<DiffSides> selectSides(const Arguments &Given) {
  const std::vector<std::string> &Paths = Given.Operands;
  if (Paths.size() == 2)
    return DiffSides{sideAt(Paths[0], Given.Options), sideAt(Paths[1], Given.Options)};
  return lastTwoIn(Paths.empty() ? reader::outputFolder() : Paths[0], Given.Options);
}

analysis::RunSet runsOf(const DiffSide &Side, const model::Profile &Whole) {
  std::map<size_t, analysis::RunInSet> ByNumber;
  for (const model::Process &One : Whole.Processes) {
    analysis::RunInSet &Run = ByNumber[Side.RunOfFile.lookup(One.File)];
    Run.StartUnixNs = std::min(Run.StartUnixNs, One.StartUnixNs);
    llvm::append_range(Run.Threads, llvm::make_pointer_range(One.Threads));
  }
  analysis::RunSet Runs;
  llvm::append_range(Runs, llvm::make_second_range(ByNumber));
  llvm::stable_sort(Runs,
                    [](const auto &A, const auto &B) { return A.StartUnixNs < B.StartUnixNs; });
  return Runs;
}

} // namespace tally::commands
