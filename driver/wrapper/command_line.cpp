// Reads response files and starts Clang.
//
// Clang gets the expanded arguments, because a response file may hold the wrapper's own options or
// be a pipe that can be read only once.

#include "driver/wrapper/command_line.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace tally::wrapper {
namespace {

std::error_code lastError() { return {errno, std::generic_category()}; }

std::string shellWord(llvm::StringRef Word) {
  const auto IsPlain = [](char C) {
    return llvm::isAlnum(C) || llvm::StringRef("+,-./:=@_").contains(C);
  };
  if (!Word.empty() && llvm::all_of(Word, IsPlain))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

std::error_code executeDirectly(const Arguments &Command, const Arguments &Args) {
  std::vector<const char *> Words;
  for (const std::string &Word : llvm::concat<const std::string>(Command, Args))
    Words.push_back(Word.c_str());
  Words.push_back(nullptr);
  execv(Words.front(), const_cast<char *const *>(Words.data()));
  return lastError();
}

/// The file is in memory, so it goes when Clang ends and nobody has to wait to remove it.
std::error_code executeWithResponseFile(const Arguments &Command, const Arguments &Args) {
  const int Descriptor = memfd_create("tally-arguments", 0);
  if (Descriptor < 0)
    return lastError();
  llvm::raw_fd_ostream File(Descriptor, /*shouldClose=*/false);
  for (const std::string &Word : Args) {
    llvm::sys::printArg(File, Word, /*Quote=*/true);
    File << '\n';
  }
  File.flush();
  if (const std::error_code Failure = File.error()) {
    File.clear_error();
    return Failure;
  }
  return executeDirectly(Command, {"@/proc/self/fd/" + std::to_string(Descriptor)});
}

} // namespace

std::optional<Diagnostic> expandResponseFiles(Arguments &Args) {
  llvm::SmallVector<const char *> Words;
  for (const std::string &Word : Args)
    Words.push_back(Word.c_str());

  llvm::BumpPtrAllocator Storage;
  llvm::cl::ExpansionContext Context(Storage, llvm::is_contained(Args, "--rsp-quoting=windows")
                                                  ? llvm::cl::TokenizeWindowsCommandLine
                                                  : llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error Failure = Context.expandResponseFiles(Words))
    return Diagnostic{llvm::toString(std::move(Failure)),
                      "an argument @FILE names a readable file that does not include itself"};
  Args = Arguments(Words.begin(), Words.end());
  return std::nullopt;
}

std::string shellWords(const Arguments &Words) {
  std::string Line;
  for (const std::string &Word : Words)
    Line += (Line.empty() ? "" : " ") + shellWord(Word);
  return Line;
}

std::error_code execute(const Arguments &Command, const Arguments &Args) {
  const std::error_code Failure = executeDirectly(Command, Args);
  if (Failure == std::errc::argument_list_too_long)
    return executeWithResponseFile(Command, Args);
  return Failure;
}

} // namespace tally::wrapper
