// `tally-manual FOLDER` writes the man pages and bash completion, as share/ holds them.

#include "driver/commands/commands.h"
#include "driver/manual/topic.h"
#include "driver/wrapper/own_options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace tally::manual {
namespace {

Option helpOption() { return {{"-h", "--help"}, "", "Print the help"}; }

Topic topicOf(const commands::Command &Command) {
  Topic Result{"tally",         Command.Name, Command.Operands,    Command.Summary,
               Command.Details, {},           Command.TakesProgram};
  for (const commands::Option *Known : Command.Options) {
    const auto Names = llvm::to_vector(llvm::split(Known->Name, ','));
    Result.Options.push_back(
        {{Names.begin(), Names.end()}, llvm::StringRef(Known->ValueName).str(), Known->Help});
  }
  Result.Options.push_back(helpOption());
  return Result;
}

Topic topicOf(wrapper::Language Driver) {
  const std::string Help = wrapper::helpText(Driver);
  const auto [Usage, Rest] = llvm::StringRef(Help).split("\n\n");
  const auto [Program, Operands] = Usage.split(' ').second.split(" [OPTIONS] ");
  Topic Result{Program.str(),
               "",
               Operands.str(),
               "Compile and link with Tally's probes",
               Rest.split("\n\nOptions:").first.str(),
               {}};
  for (const option::Row &Known : wrapper::ownOptionRows())
    Result.Options.push_back({{"--" + std::string(Known.Name) + (Known.ValueName ? "=" : "")},
                              llvm::StringRef(Known.ValueName).str(),
                              Known.Help});
  return Result;
}

std::vector<Topic> allTopics() {
  std::vector<Topic> All = {{"tally",
                             "",
                             "COMMAND [ARGS...]",
                             "Count every call of a program, and say where its time goes",
                             commands::Description,
                             {helpOption(), {{"--version"}, "", "Print the version"}}},
                            topicOf(wrapper::Language::C),
                            topicOf(wrapper::Language::Cxx)};
  if (TALLY_HAS_FORTRAN)
    All.push_back(topicOf(wrapper::Language::Fortran));
  for (const commands::Command &Command : commands::allCommands())
    All.push_back(topicOf(Command));
  return All;
}

llvm::Error write(const std::string &Folder, const std::string &Name, const std::string &Text) {
  if (const std::error_code Failure = llvm::sys::fs::create_directories(Folder))
    return llvm::createFileError(Folder, Failure);
  return llvm::writeToOutput(Folder + "/" + Name, [&](llvm::raw_ostream &Out) {
    Out << Text;
    return llvm::Error::success();
  });
}

llvm::Error writeAll(const std::string &Share) {
  const std::vector<Topic> All = allTopics();
  for (const Topic &Subject : All) {
    if (llvm::Error Failure =
            write(Share + "/man/man1", Subject.pageName() + ".1", manPage(Subject, All)))
      return Failure;
    if (!Subject.Subcommand.empty())
      continue;
    if (llvm::Error Failure = write(Share + "/bash-completion/completions", Subject.Program,
                                    bashCompletion(Subject, All)))
      return Failure;
  }
  return llvm::Error::success();
}

} // namespace
} // namespace tally::manual

int main(int Count, char **Words) {
  if (Count < 2)
    return tally::commands::refuse(tally::fail("there is no folder to write to"));
  return tally::commands::finish(tally::manual::writeAll(Words[1]));
}
