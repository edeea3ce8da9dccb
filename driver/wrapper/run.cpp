// Runs the steps of a wrapper in order, and does all of its printing.

#include "driver/wrapper/run.h"

#include "driver/wrapper/command_line.h"
#include "driver/wrapper/launcher.h"
#include "driver/wrapper/rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

namespace tally::wrapper {
namespace {

void report(const char *Severity, const Diagnostic &Problem) {
  // The message quotes the user's arguments, which may hold control characters.
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "tally: " << Severity << ": ";
  llvm::printEscapedString(Problem.Message, Out);
  Out << "\ntally: note: " << Problem.Note << '\n';
  llvm::errs() << Out.str();
}

int fail(const Diagnostic &Problem) {
  report("error", Problem);
  return EXIT_FAILURE;
}

} // namespace

int run(Language Driver, Arguments Args) {
  if (const std::optional<Diagnostic> Error = expandResponseFiles(Args))
    return fail(*Error);

  const Launch Launched = takeLaunched(Args, Driver);
  if (Launched.Error)
    return fail(*Launched.Error);
  const Toolchain &Tools = Launched.Tools;
  const Rewritten Command = rewrite(Args, Tools);
  if (Command.Error)
    return fail(*Command.Error);
  if (Command.Options.Help) {
    llvm::outs() << helpText(Driver);
    return EXIT_SUCCESS;
  }
  if (Command.Warning)
    report("warning", *Command.Warning);

  Arguments Programs = {Tools.Clang};
  if (!Launched.Cache.empty())
    Programs.insert(Programs.begin(), Launched.Cache);
  if (Command.Options.Show) {
    llvm::append_range(Programs, Command.Args);
    llvm::outs() << shellWords(Programs) << '\n';
    return EXIT_SUCCESS;
  }

  if (Command.LikelyFailure) {
    llvm::append_range(Programs, Command.Args);
    const std::vector<llvm::StringRef> Words(Programs.begin(), Programs.end());
    return llvm::sys::ExecuteAndWait(Words.front(), Words) == 0 ? EXIT_SUCCESS
                                                                : fail(*Command.LikelyFailure);
  }
  // LLVM builds and frees a whole assembler for each probe. That is much quicker if malloc keeps
  // its few hundred small blocks at hand.
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=512", /*replace=*/0);
  const std::error_code Failure = execute(Programs, Command.Args);
  return fail({"cannot run '" + Programs.front() + "': " + Failure.message(),
               "this Tally works with Clang " + Tools.LlvmVersion + " only: install " +
                   (Driver == Language::Fortran ? "flang-" : "clang-") + Tools.LlvmVersion});
}

int runScanner(Arguments Args) {
  const auto Dashes = llvm::find(Args, "--");
  if (Args.end() - Dashes > 1) {
    Arguments Compile(Dashes + 1, Args.end());
    Args.erase(Dashes + 1, Args.end());
    if (const std::optional<Diagnostic> Error = expandResponseFiles(Compile))
      return fail(*Error);
    const size_t Given = Compile.size();
    const Launch Launched = takeLaunched(Compile, Language::Cxx);
    if (Launched.Error)
      return fail(*Launched.Error);
    // The first word is the compiler even if its name is unknown, as that of a link may be.
    if (Compile.size() == Given && Given != 0)
      Compile.erase(Compile.begin());
    const Rewritten Command = rewrite(Compile, Launched.Tools);
    if (Command.Error)
      return fail(*Command.Error);
    Args.push_back(Launched.Tools.Clang);
    llvm::append_range(Args, Command.Args);
  }
  const Toolchain Tools = findToolchain(Language::Cxx);
  const std::error_code Failure = execute({Tools.Scanner}, Args);
  return fail({"cannot run '" + Tools.Scanner + "': " + Failure.message(),
               "install clang-tools-" + Tools.LlvmVersion +
                   "; a CMake project without modules can set CMAKE_CXX_SCAN_FOR_MODULES=OFF"});
}

} // namespace tally::wrapper
