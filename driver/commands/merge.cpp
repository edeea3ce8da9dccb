// `tally merge`: packs the chosen profiles into one file.

#include "driver/commands/commands.h"
#include "driver/commands/profiles.h"
#include "driver/reader/pack_writer.h"
#include "driver/reader/profile_file.h"
#include "driver/support/output.h"

namespace tally::commands {
namespace {

constexpr OptionFor<Output> Options[] = {
    {"-o,--output", "FILE", "Write to FILE, whole or not at all", setText<&Output::Path>},
};

llvm::Error check(const Output &To) {
  if (To.Path.empty())
    return fail("there is no file to merge into", "give -o FILE, such as -o job.tally");
  // As in `tally merge -o *.tally`, where the first profile would be lost.
  if (To.Path != "-" && !llvm::errorToBool(reader::ProfileFile::open(To.Path).takeError()))
    return fail("cannot write " + llvm::Twine(To.What) + " to '" + To.Path +
                    "': that is the profile of a process",
                "give -o another name");
  return checkOutput(To);
}

int runMerge(const Arguments &Given) {
  Output To{"the merged profile", ""};
  To.IsProfile = true;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, To))
    return refuse(std::move(Mistake));
  if (llvm::Error Mistake = check(To))
    return refuse(std::move(Mistake));
  reader::Selection Chosen = selectionOf(Given);
  reader::Listing Run = reader::listSources(Chosen);
  printLosses(Run.Losses, /*AreFatal=*/Run.Sources.empty());
  if (Run.Sources.empty())
    return FailureStatus;
  if (Chosen.OlderRuns != 0)
    printNote("merging the newest run; --all adds the older ones");
  return finish(
      writeOutput(To, [&](llvm::raw_ostream &Out) { return reader::writePack(Run, Out); }));
}

} // namespace

Command mergeCommand() {
  return {"merge",
          "-o FILE [PATH...]",
          "Pack a run into one compact file, which every command reads",
          SelectionHelp,
          optionsOf(Options, SelectionOptions),
          runMerge};
}

} // namespace tally::commands
