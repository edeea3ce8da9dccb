// The command line of tally. This is the only file that includes CLI11, which is slow to compile.

#include "driver/commands/commands.h"

#include "llvm/ADT/STLExtras.h"

#include <CLI/CLI.hpp>

namespace tally::commands {
namespace {

using Words = std::vector<std::string>;

/// Adds to the usage line the operands, which CLI11 is not told of; see operandsOf().
class UsageWith : public CLI::Formatter {
public:
  explicit UsageWith(std::string Operands) : Operands(std::move(Operands)) {}
  std::string make_usage(const CLI::App *Command, std::string Name) const override {
    std::string Usage = Formatter::make_usage(Command, std::move(Name));
    return Usage.insert(llvm::StringRef(Usage).rtrim().size(), " " + Operands);
  }

private:
  std::string Operands;
};

void addCommand(CLI::App &Tally, const Command &Added, GivenOptions &Given) {
  CLI::App &Parser = *Tally.add_subcommand(Added.Name, Added.Summary);
  Parser.formatter(std::make_shared<UsageWith>(Added.Operands));
  Parser.prefix_command(Added.TakesProgram)->footer(Added.Details);
  for (const Option *Known : Added.Options) {
    auto Record = [&Given, Known](const std::string &Value) { Given.emplace_back(Known, Value); };
    if (Known->ValueName)
      Parser.add_option(Known->Name, CLI::callback_t(), Known->Help)
          ->type_name(Known->ValueName)
          ->type_size(Known->mayLackValue() ? 0 : 1, 1)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->each(Record);
    else
      Parser.add_flag_callback(Known->Name, [Record] { Record(""); }, Known->Help);
  }
}

bool looksLikeOption(llvm::StringRef Word) { return Word.size() > 1 && Word.front() == '-'; }

llvm::Error explainUnknown(const CLI::App &Command, llvm::StringRef Word) {
  bool IsOption = looksLikeOption(Word);
  Words Names;
  if (IsOption)
    for (const CLI::Option *Known : Command.get_options())
      for (const std::string &Name : Known->get_lnames())
        Names.push_back("--" + Name);
  else
    for (const CLI::App *Known : Command.get_subcommands({}))
      Names.push_back(Known->get_name());
  Word = Word.split('=').first;
  std::vector<llvm::StringRef> Choices(Names.begin(), Names.end());
  return fail((IsOption ? "unknown option '" : "unknown command '") + Word + "'",
              suggestionFor(Word, Choices) + "--help lists them all");
}

/// The words that are not options: paths, or a program with its arguments. CLI11 would split a
/// positional such as "[a,b]", so they are the words that it left, and then Tail: "--" onwards.
llvm::Expected<Words> operandsOf(const CLI::App &Command, llvm::ArrayRef<char *> Tail) {
  Words Operands = Command.remaining();
  bool IsProgram = Command.get_prefix_command() && !Operands.empty();
  for (const std::string &Word :
       llvm::ArrayRef<std::string>(Operands).take_front(IsProgram ? 1 : Operands.size())) {
    if (looksLikeOption(Word))
      return explainUnknown(Command, Word);
  }
  llvm::append_range(Operands, IsProgram || Tail.empty() ? Tail : Tail.drop_front());
  return Operands;
}

int showHelp(const CLI::App &Tally, const std::string &Topic) {
  std::vector<const CLI::App *> Named =
      Tally.get_subcommands([&](const CLI::App *Known) { return Known->get_name() == Topic; });
  if (Named.empty() && !Topic.empty() && !looksLikeOption(Topic))
    return refuse(explainUnknown(Tally, Topic));
  llvm::outs() << (Named.empty() ? Tally.help() : Named.front()->help(Tally.get_name()));
  return 0;
}

int parseAndRun(llvm::ArrayRef<char *> Arguments) {
  CLI::App Tally(Description, "tally");
  Tally.set_version_flag("--version", "tally " TALLY_VERSION);
  Tally.require_subcommand(0, 1)->allow_extras();

  GivenOptions Given;
  std::vector<Command> Commands = allCommands();
  for (const Command &Known : Commands)
    addCommand(Tally, Known, Given);

  CLI::App &Help = *Tally.add_subcommand("help", "Show this, or the options of a command");
  Help.formatter(std::make_shared<UsageWith>("[COMMAND]"))->prefix_command();
  if (Arguments.size() > 1 && llvm::StringRef(Arguments[1]) == Help.get_name())
    return showHelp(Tally, Arguments.size() > 2 ? Arguments[2] : "");

  auto Tail = Arguments.drop_until([](llvm::StringRef Word) { return Word == "--"; });
  try {
    Tally.parse(static_cast<int>(Arguments.size() - Tail.size()), Arguments.data());
  } catch (const CLI::Success &Request) {
    return Tally.exit(Request);
  } catch (const CLI::ParseError &Mistake) {
    return refuse(fail(Mistake.what(), "--help lists the options"));
  }
  if (!Tally.remaining().empty())
    return refuse(explainUnknown(Tally, Tally.remaining().front()));
  for (const Command &Known : Commands) {
    const CLI::App &Parser = *Tally.get_subcommand(Known.Name);
    if (!Parser.parsed())
      continue;
    llvm::Expected<Words> Operands = operandsOf(Parser, Tail);
    return Operands ? Known.Run({Given, *Operands}) : refuse(Operands.takeError());
  }
  llvm::errs() << Tally.help();
  return UsageStatus;
}

} // namespace
} // namespace tally::commands

int main(int ArgumentCount, char **Arguments) {
  try {
    return tally::commands::parseAndRun({Arguments, Arguments + ArgumentCount});
  } catch (const std::exception &Failure) {
    tally::printError({Failure.what(), ""});
    return tally::commands::FailureStatus;
  }
}
