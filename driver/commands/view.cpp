// `tally view`: writes the HTML page, and opens it in a browser.

#include "driver/commands/commands.h"
#include "driver/commands/profiles.h"
#include "driver/exports/formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace tally::commands {
namespace {

using llvm::Error;
using llvm::StringRef;

struct Settings {
  std::string OutputFile;
  bool IsNet = false;
  bool LeavesOutSource = false;
};

constexpr OptionFor<Settings> Options[] = {
    {"-o,--output", "FILE", "Write the page to FILE, not to a temporary file",
     setText<&Settings::OutputFile>},
    {"--net", nullptr, "Take the probes' estimated time out of each function",
     setFlag<&Settings::IsNet>},
    {"--no-source", nullptr, "Leave the text of the source out of the page",
     setFlag<&Settings::LeavesOutSource>},
};

StringRef variable(const char *Name) { return StringRef(std::getenv(Name)).trim(); }

/// As is usual, BROWSER is a list of commands, in each of which %s may stand for the page.
Error openInBrowser(const std::string &Page) {
  std::string Advice = "the page is in '" + Page + "': copy it to where you have a browser, or " +
                       "set BROWSER to a command that opens it";
  StringRef Browsers = variable("BROWSER");
  if (Browsers.empty() && variable("DISPLAY").empty() && variable("WAYLAND_DISPLAY").empty())
    return fail("cannot open a browser: there is no display", Advice);
  if (Browsers.empty())
    Browsers = "xdg-open";
  for (StringRef Browser : llvm::split(Browsers, ":")) {
    llvm::BumpPtrAllocator Memory;
    llvm::StringSaver Saver(Memory);
    llvm::SmallVector<const char *> Words;
    llvm::cl::TokenizeGNUCommandLine(Browser, Saver, Words);
    if (Words.empty())
      continue;
    std::vector<StringRef> Command;
    for (StringRef Word : Words)
      Command.push_back(Saver.save(llvm::join(llvm::split(Word, "%s"), Page)));
    if (!Browser.contains("%s"))
      Command.emplace_back(Page);
    llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Command.front());
    if (Program && llvm::sys::ExecuteAndWait(*Program, Command) == 0)
      return Error::success();
  }
  return fail("cannot open a browser: '" + Browsers + "' is missing or failed", Advice);
}

/// Returns the page's absolute path. A temporary file is private, and outlives the command.
llvm::Expected<std::string> writePage(const exports::Export &Subject, Output To) {
  llvm::SmallString<0> Path(To.Path);
  llvm::FileRemover RemoveIfUnwritten;
  if (To.Path.empty()) {
    if (std::error_code Failure =
            llvm::sys::fs::createTemporaryFile("tally", "html", To.Descriptor, Path))
      return fail("cannot make a temporary file for the page: " + Failure.message(),
                  "give -o FILE, or set TMPDIR to a writable folder");
    if (std::error_code Failure = llvm::sys::fs::setPermissions(
            To.Descriptor, llvm::sys::fs::owner_read | llvm::sys::fs::owner_write))
      return llvm::createFileError(Path, Failure);
    RemoveIfUnwritten.setFile(Path);
  }
  if (Error Failure =
          writeOutput(To, [&](llvm::raw_ostream &Out) { return exports::writeHtml(Subject, Out); }))
    return Failure;
  RemoveIfUnwritten.releaseFile();
  if (std::error_code Failure = llvm::sys::fs::make_absolute(Path))
    return llvm::createFileError(Path, Failure);
  return Path.str().str();
}

int runView(const Arguments &Given) {
  Settings Chosen;
  if (Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  if (Chosen.OutputFile == "-")
    return refuse(fail("a browser cannot open standard output",
                       "give -o a file, or use `tally export --format html`"));
  Output To{"the page", Chosen.OutputFile};
  if (Error Mistake = checkOutput(To))
    return refuse(std::move(Mistake));
  std::unique_ptr<reader::Reading> Read =
      readOrExplain(selectionOf(Given), readingFor(exports::PageFormat, Chosen.IsNet));
  if (!Read)
    return FailureStatus;
  model::Names Names(Read->Whole.Code);
  llvm::Expected<std::string> Page = writePage(
      {Read->Whole, Names, Read->rereader(), exports::Weights, !Chosen.LeavesOutSource}, To);
  if (!Page)
    return finish(Page.takeError());
  Read.reset(); // a browser may keep this command waiting for long
  llvm::outs() << *Page << '\n';
  llvm::outs().flush();
  return finish(openInBrowser(*Page));
}

} // namespace

Command viewCommand() {
  return {"view",
          "[PATH...]",
          "Show a profile in a browser",
          std::string("It prints the path of the page, and opens it with BROWSER, or else with "
                      "xdg-open.\n\n") +
              SelectionHelp,
          optionsOf(Options, SelectionOptions, IntervalOptions),
          runView};
}

} // namespace tally::commands
