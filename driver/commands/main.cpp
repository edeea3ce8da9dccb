// The command line of tally. This is the only file that includes CLI11, which is slow to compile.

#include "driver/commands/commands.h"
#include "driver/commands/options.h"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace tally::commands {
namespace {

struct CommandLine {
  GivenOptions Options;
  std::vector<std::string> Paths;
  bool AllRuns = false;
  std::vector<std::string> Program;
};

void addReportOptions(CLI::App &Command, GivenOptions &Given) {
  for (const Option &Known : reportOptions()) {
    auto Record = [&Given, &Known](const std::string &Value) { Given.emplace_back(&Known, Value); };
    if (Known.ValueName)
      Command.add_option(Known.Name, CLI::callback_t(), Known.Help)
          ->type_name(Known.ValueName)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->each(Record);
    else
      Command.add_flag_callback(Known.Name, [Record] { Record(""); }, Known.Help);
  }
}

/// Blames the first word that the parser had no use for.
Problem explainExtra(const CLI::App &Command, llvm::StringRef Word) {
  bool IsOption = Word.take_front() == "-";
  std::vector<std::string> Names;
  if (IsOption)
    for (const CLI::Option *Known : Command.get_options())
      for (const std::string &Name : Known->get_lnames())
        Names.push_back("--" + Name);
  else
    for (const CLI::App *Known : Command.get_subcommands({}))
      Names.push_back(Known->get_name());
  Word = Word.split('=').first;
  std::vector<llvm::StringRef> Choices(Names.begin(), Names.end());
  return {(IsOption ? "unknown option '" : "unknown command '") + Word.str() + "'",
          "did you mean '" + nearestChoice(Word, Choices).str() + "'? --help lists them all"};
}

int refuse(const Problem &Mistake) {
  printError(Mistake);
  return UsageStatus;
}

int parseAndRun(int ArgumentCount, char **Arguments) {
  CommandLine Given;
  CLI::App Tally("Shows the profiles that programs built with tally-cc or tally-c++ write.",
                 "tally");
  Tally.set_version_flag("--version", "tally " TALLY_VERSION);
  Tally.require_subcommand(0, 1);

  CLI::App &Report = *Tally.add_subcommand("report", "Show where the time and the calls went");
  Report.add_option("PATH", Given.Paths, "Profiles, or folders of them (default: tally.out)")
      ->type_name("");
  Report.add_flag("--all", Given.AllRuns, "Add up every run in a folder, not just the newest");
  addReportOptions(Report, Given.Options);

  CLI::App &Run = *Tally.add_subcommand("run", "Run a program, then report on stderr");
  Run.add_option("PROGRAM", Given.Program, "The program and its arguments, after --")
      ->type_name("");
  Run.positionals_at_end();
  addReportOptions(Run, Given.Options);

  try {
    Tally.parse(ArgumentCount, Arguments);
  } catch (const CLI::Success &Request) {
    return Tally.exit(Request);
  } catch (const CLI::ParseError &Mistake) {
    for (const CLI::App *Command : {&Tally, &Report, &Run})
      for (const std::string &Word : Command->remaining())
        if (Word != "--")
          return refuse(explainExtra(*Command, Word));
    return refuse({Mistake.what(), "--help lists the options"});
  }
  if (!Report.parsed() && !Run.parsed()) {
    llvm::errs() << Tally.help();
    return UsageStatus;
  }

  llvm::Expected<views::ReportOptions> Options = applyOptions(Given.Options);
  if (!Options)
    return refuse(takeProblem(Options.takeError()));
  if (Report.parsed())
    return report(reader::selectFiles(Given.Paths, Given.AllRuns), *Options, STDOUT_FILENO);
  if (Given.Program.empty())
    return refuse({"there is no program to run", "give it as `tally run -- PROGRAM ARGS`"});
  return run(Given.Program, *Options);
}

} // namespace
} // namespace tally::commands

int main(int ArgumentCount, char **Arguments) {
  try {
    return tally::commands::parseAndRun(ArgumentCount, Arguments);
  } catch (const std::exception &Failure) {
    tally::printError({Failure.what(), ""});
    return tally::commands::FailureStatus;
  }
}
