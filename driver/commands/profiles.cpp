// Reads the profiles that a command line names, and says what was lost.

#include "driver/commands/profiles.h"

#include "driver/analysis/notes.h"
#include "driver/support/text.h"

namespace tally::commands {

namespace {

/// The operands, each with every run that --run names.
std::vector<std::string> pathsOf(const Arguments &Given) {
  std::vector<std::string> Paths;
  for (const auto &[Known, Typed] : Given.Options)
    if (Known == &SelectionOptions[2])
      for (const std::string &Folder :
           Given.Operands.empty() ? std::vector<std::string>(1) : Given.Operands)
        Paths.push_back(Folder + "@" + llvm::StringRef(Typed).trim().ltrim('@').str());
  return Paths.empty() ? Given.Operands : Paths;
}

} // namespace

reader::Selection selectionOf(const Arguments &Given) {
  reader::Selection Chosen =
      reader::selectFiles(pathsOf(Given), isGiven(SelectionOptions[0], Given));
  for (const auto &[Known, Typed] : Given.Options) {
    // An empty name, as from a variable that is not set, must not pass for the whole run.
    llvm::StringRef Name = llvm::StringRef(Typed).trim();
    if (Known == &IntervalOptions[0] || Known == &IntervalOptions[1])
      (Known == &IntervalOptions[0] ? Chosen.From : Chosen.To) = Name.empty() ? " " : Name.str();
    if (Known == &SelectionOptions[1] &&
        (Name.getAsInteger(10, Chosen.OnlyRank.emplace()) || *Chosen.OnlyRank < 0)) {
      Chosen.Files.clear();
      Chosen.Skipped = {{"--rank cannot be '" + Name.str() + "'", "give a number from 0 up"}};
    }
  }
  return Chosen;
}

void printLosses(llvm::ArrayRef<Problem> Losses, bool AreFatal) {
  llvm::for_each(Losses.take_front(analysis::MostLossesNamed),
                 AreFatal ? printError : printWarning);
  if (Losses.size() > analysis::MostLossesNamed)
    printNote("and so on, for " + counted(Losses.size() - analysis::MostLossesNamed, "more file"));
}

std::unique_ptr<reader::Reading> readOrExplain(const reader::Selection &Chosen,
                                               reader::ReadOptions How) {
  How.ShowsProgress = true;
  auto Read = std::make_unique<reader::Reading>(Chosen, How);
  bool IsEmpty = Read->Whole.Processes.empty();
  printLosses(Read->Whole.Losses, /*AreFatal=*/IsEmpty);
  return IsEmpty ? nullptr : std::move(Read);
}

reader::ReadOptions readingFor(const exports::Format &As, bool IsNet) {
  reader::ReadOptions How = {{IsNet, (As.Traits & exports::ShowsEvents) != 0},
                             (As.Traits & exports::TakesPools) != 0 ? reader::UsualWholePaths
                                                                    : SIZE_MAX,
                             (As.Traits & exports::ShowsStaticData) != 0};
  How.ReadsLines = (As.Traits & exports::ShowsLines) != 0;
  return How;
}

void printNotes(const model::Profile &Whole) {
  for (const std::string &Note : analysis::notesOn(Whole))
    printNote(Note);
}

} // namespace tally::commands
