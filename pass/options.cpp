// See options.h.

#include "pass/options.h"

#include "pass/shared/filter/filter_file.h"
#include "pass/shared/option_table.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace tally {
namespace {

template <typename Kind> struct Registered : Kind {
  explicit Registered(const option::Row &Row)
      : Kind(StringRef(Row.Name), cl::desc(Row.Help), cl::ZeroOrMore) {}
};
using Patterns = Registered<cl::list<std::string>>;

Patterns Include(option::Include);
Patterns Exclude(option::Exclude);
Patterns IncludeFile(option::IncludeFile);
Patterns ExcludeFile(option::ExcludeFile);
Patterns FilterFiles(option::Filter);
Patterns Digest(option::Digest);
Registered<cl::opt<bool>> BeforeInlining(option::BeforeInlining);
Registered<cl::opt<bool>> Light(option::Light);
Registered<cl::opt<bool>> LineTables(option::LineTables);
Registered<cl::list<std::string>> SystemFolders(option::SystemFolder);
Registered<cl::opt<std::string>> WhenToProbe(option::FortranLto);

filter::Rule ruleOf(const Patterns &Flag, StringRef Text, bool Includes) {
  return {Includes, ("--" + Flag.ArgStr + "=" + Text).str()};
}

Error addNames(const Patterns &Flag, bool Includes, filter::Filter &Rules) {
  for (StringRef Text : Flag) {
    Text = Text.trim();
    filter::Rule Effect = ruleOf(Flag, Text, Includes);
    // As one name, a list would match nothing.
    if (Text.contains(',') && Text.find_first_of("(<[{") == StringRef::npos &&
        !Text.contains("operator,"))
      return createStringError(inconvertibleErrorCode(),
                               Twine(Effect.Origin) +
                                   " is a list; repeat the option for each name");
    Rules.add(filter::FunctionPattern::forEither(Text), Effect);
  }
  return Error::success();
}

void addFiles(const Patterns &Flag, bool Includes, filter::Filter &Rules) {
  using filter::FilePattern;
  for (StringRef Text : Flag) {
    Text = Text.trim();
    Rules.add(
        FilePattern(Text, Text.contains('/') ? FilePattern::EndOfPath : FilePattern::BaseName),
        ruleOf(Flag, Text, Includes));
  }
}

Expected<filter::Filter> filterOfFlags() {
  filter::Filter Rules(filter::Precedence::ExclusionWins, "the --tally-include options");
  if (Error Failure = joinErrors(addNames(Include, true, Rules), addNames(Exclude, false, Rules)))
    return Failure;
  addFiles(IncludeFile, true, Rules);
  addFiles(ExcludeFile, false, Rules);
  return Rules;
}

} // namespace

bool countsBeforeInlining() { return BeforeInlining; }

bool wantsLightProbes() { return Light; }

bool addsLineTables() { return LineTables; }

std::vector<std::string> systemFolders() { return {SystemFolders.begin(), SystemFolders.end()}; }

FortranLto fortranLto() {
  if (WhenToProbe.empty())
    return FortranLto::None;
  return WhenToProbe == "link" ? FortranLto::ProbesAtLink : FortranLto::ProbesNow;
}

Expected<std::vector<filter::Filter>> loadFilters() {
  std::vector<filter::Filter> Filters;
  if (Include.size() + Exclude.size() + IncludeFile.size() + ExcludeFile.size() != 0) {
    Expected<filter::Filter> Rules = filterOfFlags();
    if (!Rules)
      return Rules.takeError();
    Filters.push_back(std::move(*Rules));
  }
  for (const std::string &Path : FilterFiles) {
    Expected<std::string> Text = filter::readFilterFile(Path);
    if (!Text)
      return Text.takeError();
    Expected<filter::Filter> Rules = filter::parseFilterFile(*Text, Path);
    if (!Rules)
      return Rules.takeError();
    Filters.push_back(std::move(*Rules));
  }
  return Filters;
}

} // namespace tally
