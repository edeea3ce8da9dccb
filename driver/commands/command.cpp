// The checks and endings that all subcommands share.

#include "driver/commands/command.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::commands {

using llvm::StringRef;

llvm::Expected<StringRef> valueOf(const Option &Known, StringRef Typed) {
  StringRef Name = StringRef(Known.Name).split(',').first;
  if (Known.ValueName && Typed.trim().empty())
    return fail(Name + " has an empty value", "give it as " + Name + " " + Known.ValueName);
  return Typed.trim();
}

llvm::Expected<size_t> indexAmong(StringRef What, StringRef Value,
                                  llvm::ArrayRef<StringRef> Names) {
  for (size_t Index = 0; Index < Names.size(); ++Index)
    if (Value.equals_insensitive(Names[Index]))
      return Index;
  return fail("unknown " + What + " '" + Value + "'",
              suggestionFor(Value, Names) + "The choices are " + llvm::join(Names, ", "));
}

int refuse(llvm::Error Mistake) {
  printError(takeProblem(std::move(Mistake)));
  return UsageStatus;
}

int finish(llvm::Error Failure) {
  if (!Failure)
    return 0;
  printError(takeProblem(std::move(Failure)));
  return FailureStatus;
}

} // namespace tally::commands
