// See launcher.h. Programs are known by their names, so that an input file is never run.

#include "driver/wrapper/launcher.h"

#include "driver/wrapper/own_options.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace tally::wrapper {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr const char *CacheNames = "^s?ccache$";
constexpr const char *CompilerNames =
    R"(^([-_a-z0-9]+-)?(clang|clang\+\+|g?cc|[cg]\+\+|icp?x|mpi(cc|cxx|c\+\+))(-[0-9.]+)?$)";

bool isNamed(const char *Pattern, StringRef Word) {
  return Word.take_front() != "-" && llvm::Regex(Pattern).match(path::filename(Word));
}

/// Empty if there is no such program.
std::string locate(StringRef Name) {
  const llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Name);
  return Path && fs::can_execute(*Path) ? *Path : "";
}

bool isWrapper(const std::string &Path) {
  llvm::SmallString<128> Real;
  return !fs::real_path(Path, Real) && path::filename(Real).split('-').first == "tally";
}

/// The first line that --version prints.
std::string versionOf(const std::string &Compiler) {
  llvm::SmallString<128> Answer;
  if (fs::createTemporaryFile("tally", "version", Answer))
    return "";
  const llvm::FileRemover Remover(Answer);
  llvm::sys::ExecuteAndWait(Compiler, {Compiler, "--version"}, /*Env=*/{},
                            {StringRef(), Answer.str(), StringRef()});
  const auto Text = llvm::MemoryBuffer::getFile(Answer);
  return Text ? (*Text)->getBuffer().split('\n').first.str() : "";
}

std::optional<Diagnostic> useCompiler(const std::string &Name, Toolchain &Tools) {
  const std::string &Major = Tools.LlvmVersion;
  const std::string Advice = "this Tally works with Clang " + Major + " only: install clang-" +
                             Major + ", and build with CC=clang-" + Major + " CXX=clang++-" + Major;
  const std::string Path = locate(Name);
  if (Path.empty())
    return Diagnostic{"cannot find the compiler '" + Name + "'", Advice};
  // It would add everything a second time.
  if (isWrapper(Path))
    return std::nullopt;
  if (!fs::equivalent(Path, Tools.Clang)) {
    const std::string Version = versionOf(Path);
    if (!StringRef(Version).contains("clang version " + Major + "."))
      return Diagnostic{"'" + Name + "' cannot load Tally's plugin: it is " +
                            (Version.empty() ? "of no known version" : Version),
                        Advice};
  }
  Tools.Clang = Path;
  return std::nullopt;
}

} // namespace

Launch takeLaunched(Arguments &Args, Language Driver) {
  const auto TakeFirst = [&](const char *Names) {
    const auto First = llvm::find_if(
        Args, [](const std::string &Word) { return Word.rfind(OwnOptionPrefix, 0) != 0; });
    std::string Taken;
    if (First != Args.end() && isNamed(Names, *First)) {
      Taken = *First;
      Args.erase(First);
    }
    return Taken;
  };
  const std::string Cache = TakeFirst(CacheNames);
  const std::string Compiler = TakeFirst(CompilerNames);
  if (!Compiler.empty())
    Driver = llvm::Regex(R"(\+\+|cxx|icpx)").match(path::filename(Compiler)) ? Language::Cxx
                                                                             : Language::C;

  Launch Result{Cache.empty() ? "" : locate(Cache), findToolchain(Driver), std::nullopt};
  if (Result.Cache.empty() && !Cache.empty())
    Result.Error = {"cannot find '" + Cache + "'", "install it, or leave it out of the command"};
  else if (!Compiler.empty())
    Result.Error = useCompiler(Compiler, Result.Tools);
  return Result;
}

} // namespace tally::wrapper
