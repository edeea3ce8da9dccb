// The checks and endings that all subcommands share.

#include "driver/commands/command.h"

namespace tally::commands {

using llvm::StringRef;

llvm::Expected<StringRef> valueOf(const Option &Known, StringRef Typed) {
  StringRef Name = StringRef(Known.Name).split(',').first;
  if (Known.ValueName && !Known.mayLackValue() && Typed.trim().empty())
    return fail(Name + " has an empty value", "give it as " + Name + " " + Known.ValueName);
  return Typed.trim();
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
