// `tally inspect`: what a program has probes for, without running it.

#include "driver/commands/commands.h"
#include "driver/inspect/listing.h"
#include "driver/support/output.h"

namespace tally::commands {
namespace {

struct Settings {
  std::string Why;
  bool AsJson = false;
};

llvm::Error setFormat(llvm::StringRef Value, Settings &Into) {
  return choose<bool>("format", Value, {{"text", false}, {"json", true}}, Into.AsJson);
}

constexpr OptionFor<Settings> Options[] = {
    {"--why", "NAME", "Say whether the functions that match have probes, and if not, why",
     setText<&Settings::Why>},
    {"--format", "FORMAT", "Write text (the default) or json", setFormat},
};

llvm::Error inspectFiles(const std::vector<std::string> &Paths, const Settings &Chosen) {
  std::vector<inspect::Binary> Program;
  for (const std::string &Path : Paths) {
    llvm::Expected<inspect::Binary> File = inspect::readBinary(Path);
    if (!File)
      return File.takeError();
    if (File->Records.empty() && File->Probed.empty())
      printWarning({"'" + Path + "' has no probes", "compile it with tally-cc or tally-c++"});
    else if (File->Records.empty())
      printWarning({"'" + Path + "' does not say why functions have no probes",
                    "inspect a copy that is not stripped"});
    Program.push_back(std::move(*File));
  }
  llvm::Expected<std::vector<inspect::Function>> Functions =
      Chosen.Why.empty() ? inspect::listFunctions(Program)
                         : inspect::findFunctions(Program, Chosen.Why);
  if (!Functions)
    return Functions.takeError();
  std::vector<inspect::FilterEntry> Idle = inspect::listIdleEntries(Program);
  return writeOutput({"the list", ""}, [&](llvm::raw_ostream &Out) {
    if (Chosen.AsJson) {
      inspect::writeJson(*Functions, Idle, Out);
    } else if (Chosen.Why.empty()) {
      inspect::writeTables(*Functions, Out);
      inspect::writeIdleEntries(Idle, Out);
    } else {
      inspect::writeVerdicts(*Functions, Out);
    }
    return llvm::Error::success();
  });
}

int runInspect(const Arguments &Given) {
  Settings Chosen;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  if (Given.Operands.empty())
    return refuse(fail("there is nothing to inspect", "name a program or a shared library"));
  return finish(inspectFiles(Given.Operands, Chosen));
}

} // namespace

Command inspectCommand() {
  return {"inspect",
          "BINARY [LIBRARY...]",
          "List what a program has probes for, and why the rest has none",
          "A call into a shared library counts as native unless that library is named too.",
          optionsOf(Options),
          runInspect};
}

} // namespace tally::commands
