// See gfortran.h.

#include "driver/wrapper/gfortran.h"

#include "rt/format/fortran_names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tally::wrapper {
namespace {

using llvm::StringRef;

/// Empty unless the file is a regular one, as a pipe would be empty for Flang afterwards.
std::string contentsOf(const std::string &Path) {
  if (!llvm::sys::fs::is_regular_file(Path))
    return "";
  auto File = llvm::MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

/// The name in "use mpi, only: x" or "USE, NON_INTRINSIC :: MPI", in lower case, or else nothing.
std::string moduleUsedBy(StringRef Line) {
  Line = Line.split('!').first.trim();
  if (!Line.consume_front_insensitive("use") || Line.find_first_of(" \t,:") != 0)
    return "";
  if (Line.contains("::"))
    Line = Line.split("::").second;
  return Line.ltrim()
      .take_while([](char Next) { return llvm::isAlnum(Next) || Next == '_'; })
      .lower();
}

/// The file that Flang will read for the module, if that is compressed, as gfortran's are.
std::string findForeignFile(const std::string &Module, const Invocation &Command) {
  std::vector<std::string> Folders = Command.IncludeFolders;
  Folders.insert(Folders.begin(), ".");
  for (StringRef Folder : Folders)
    if (std::string Path = (Folder + "/" + Module + ".mod").str(); llvm::sys::fs::exists(Path)) {
      auto Start = llvm::MemoryBuffer::getFileSlice(Path, 2, 0);
      return Start && (*Start)->getBuffer() == "\x1f\x8b" ? Path : "";
    }
  return "";
}

} // namespace

bool isOnlyForGfortran(StringRef Option) {
  static constexpr StringRef Starts[] = {"-fallow-argument-mismatch", "-fallow-invalid-boz",
                                         "-fstack-protector",         "-fstack-clash-protection",
                                         "-fcf-protection",           "-ffile-prefix-map=",
                                         "-fdebug-prefix-map=",       "-ffat-lto-objects"};
  return llvm::any_of(Starts, [&](StringRef Start) { return Option.starts_with(Start); });
}

std::optional<Diagnostic> findModuleOfGfortran(const Invocation &Command) {
  for (const std::string &Input : Command.Inputs) {
    const std::string Source = isFortranSource(Input) ? contentsOf(Input) : "";
    for (StringRef Line : llvm::split(Source, '\n')) {
      const std::string Module = moduleUsedBy(Line);
      const std::string Path = Module.empty() ? "" : findForeignFile(Module, Command);
      if (Path.empty())
        continue;
      const std::string Other = Module == "mpi" ? ", include 'mpif.h' instead," : "";
      return Diagnostic{"gfortran wrote '" + Path + "', and Flang cannot read gfortran's modules",
                        "use a build of that library by Flang" + Other +
                            " or keep to gfortran and profile with `tally run -- COMMAND`, which "
                            "needs no probes"};
    }
  }
  return std::nullopt;
}

} // namespace tally::wrapper
