// `tally export`: writes the chosen profiles in another tool's format.

#include "driver/commands/commands.h"
#include "driver/commands/profiles.h"
#include "driver/exports/formats.h"

#include "llvm/Support/FormatVariadic.h"

namespace tally::commands {
namespace {

using exports::Format;
using exports::Weight;
using llvm::Error;

struct Settings {
  const Format *As = nullptr;
  std::string OutputFile;
  const Weight *By = nullptr;
  bool IsNet = false;
  bool LeavesOutSource = false;
};

Error setFormat(llvm::StringRef Value, Settings &Into) {
  return chooseRow("format", Value, exports::Formats, &Format::Name, Into.As);
}

Error setWeight(llvm::StringRef Value, Settings &Into) {
  return chooseRow("weight", Value, exports::Weights, &Weight::Option, Into.By);
}

constexpr OptionFor<Settings> Options[] = {
    {"--format", "FORMAT", "Write one of the formats below", setFormat},
    {"-o,--output", "FILE", "Write to FILE, whole or not at all", setText<&Settings::OutputFile>},
    {"--weight", "WHAT",
     "Weigh folded and speedscope stacks by time, cpu, calls, allocations, bytes or live-bytes",
     setWeight},
    {"--net", nullptr, "Take the probes' estimated time out of each function",
     setFlag<&Settings::IsNet>},
    {"--no-source", nullptr, "Leave the text of the source out of the page",
     setFlag<&Settings::LeavesOutSource>},
};

Error check(const Settings &Chosen, const Output &To) {
  if (!Chosen.As)
    return fail("no format was chosen", "give --format FORMAT; --help lists the formats");
  if (Chosen.By && (Chosen.As->Traits & exports::HasOneWeight) == 0)
    return fail(llvm::Twine("--weight does not apply to ") + Chosen.As->Name,
                "leave it out: this format holds several figures at once");
  if (Chosen.As->WriteFolder)
    return checkFolder(To, Chosen.As->IsOwn);
  if (To.Path.empty() && isatty(To.Descriptor) != 0)
    return fail("the export would fill the terminal", "give -o FILE, or -o - to see it anyway");
  return checkOutput(To);
}

int runExport(const Arguments &Given) {
  Settings Chosen;
  if (Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  Output To{"the export", Chosen.OutputFile};
  if (Error Mistake = check(Chosen, To))
    return refuse(std::move(Mistake));
  const Format &As = *Chosen.As;
  std::unique_ptr<reader::Reading> Read =
      readOrExplain(selectionOf(Given), readingFor(As, Chosen.IsNet));
  if (!Read)
    return FailureStatus;
  if ((As.Traits & exports::ShowsNotes) == 0)
    printNotes(Read->Whole);
  model::Names Names(Read->Whole.Code);
  exports::Export Subject{Read->Whole, Names, Read->rereader(),
                          Chosen.By ? Chosen.By : exports::Weights, !Chosen.LeavesOutSource};
  if (As.WriteFolder)
    return finish(
        writeFolder(To, As.IsOwn, [&](AddFile Add) { return As.WriteFolder(Subject, Add); }));
  return finish(
      writeOutput(To, [&](llvm::raw_ostream &Out) { return As.WriteFile(Subject, Out); }));
}

} // namespace

Command exportCommand() {
  std::string Details = "Formats:\n";
  for (const Format &Row : exports::Formats)
    Details += llvm::formatv("  {0,-12}{1}\n", Row.Name, Row.Help).str();
  return {"export",
          "[PATH...]",
          "Write a profile in another tool's format",
          Details + "\n" + SelectionHelp,
          optionsOf(Options, SelectionOptions, IntervalOptions),
          runExport};
}

} // namespace tally::commands
