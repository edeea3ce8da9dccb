// Reads the profiles that a command line names, and says what was lost.

#include "driver/commands/profiles.h"

#include "driver/analysis/notes.h"
#include "driver/reader/reader.h"

namespace tally::commands {

reader::Selection selectionOf(const Arguments &Given) {
  bool AllRuns = llvm::is_contained(llvm::make_first_range(Given.Options), &SelectionOptions[0]);
  return reader::selectFiles(Given.Operands, AllRuns);
}

std::optional<model::Profile> readOrExplain(const reader::Selection &Chosen, bool IsNet) {
  model::Profile Whole = reader::readProfile(Chosen, IsNet);
  llvm::for_each(Whole.Losses, Whole.Processes.empty() ? printError : printWarning);
  if (Whole.Processes.empty())
    return std::nullopt;
  return Whole;
}

void printNotes(const model::Profile &Whole) {
  for (const std::string &Note : analysis::notesOn(Whole))
    printNote(Note);
}

} // namespace tally::commands
