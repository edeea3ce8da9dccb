// `tally report`: reads the chosen files, and fits the report to where it is going.

#include "driver/analysis/notes.h"
#include "driver/commands/commands.h"
#include "driver/reader/reader.h"
#include "driver/reader/static_data.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace tally::commands {
namespace {

/// LLVM's own query reads only COLUMNS, which shells do not export.
size_t widthFor(int Descriptor, size_t Default) {
  size_t Columns = 0;
  if (llvm::to_integer(llvm::StringRef(std::getenv("COLUMNS")).trim(), Columns, 10) && Columns != 0)
    return Columns;
  winsize Size = {};
  return ioctl(Descriptor, TIOCGWINSZ, &Size) == 0 && Size.ws_col != 0 ? Size.ws_col : Default;
}

llvm::Error writeToDescriptor(const model::Profile &Whole, views::ReportOptions Options,
                              int Descriptor) {
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  constexpr size_t BufferBytes = size_t{1} << 16;
  Out.SetBufferSize(BufferBytes);
  Options.Width = widthFor(Descriptor, Options.Width);
  Out.enable_colors(wantsColour(Out));
  if (llvm::Error Failure = views::writeReport(Whole, Options, Out))
    return Failure;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure ? fail("cannot write the report: " + Failure.message()) : llvm::Error::success();
}

llvm::Error cannotWrite(const std::string &Path, const llvm::Twine &Cause) {
  return fail("cannot write the report to '" + Path + "': " + Cause,
              "give -o a file in a writable folder, or - for standard output");
}

/// The file that a symbolic link leads to is replaced, not the link.
std::string targetOf(const std::string &Path) {
  llvm::SmallString<0> Target;
  return llvm::sys::fs::real_path(Path, Target) ? Path : Target.str().str();
}

llvm::Error writeToFile(const model::Profile &Whole, const views::ReportOptions &Options) {
  const std::string &Path = Options.OutputFile;
  if (Path == "-")
    return writeToDescriptor(Whole, Options, STDOUT_FILENO);
  if (llvm::Error Failure = checkOutputFile(Path))
    return Failure;
  std::string Target = targetOf(Path);
  // LLVM's TempFile would take each % in the folder's name for a placeholder.
  std::string Draft = Target + "." + std::to_string(getpid()) + ".new";
  int Descriptor = -1;
  if (std::error_code Failure =
          llvm::sys::fs::openFileForWrite(Draft, Descriptor, llvm::sys::fs::CD_CreateNew))
    return cannotWrite(Path, Failure.message());
  llvm::FileRemover RemoveUnlessRenamed(Draft);
  llvm::Error Unwritten = writeToDescriptor(Whole, Options, Descriptor);
  std::error_code Failure = llvm::sys::fs::closeFile(Descriptor);
  if (Unwritten)
    return Unwritten;
  if (!Failure)
    Failure = llvm::sys::fs::rename(Draft, Target);
  if (Failure)
    return cannotWrite(Path, Failure.message());
  return llvm::Error::success();
}

} // namespace

llvm::Error checkOutputFile(const std::string &Path) {
  namespace fs = llvm::sys::fs;
  if (Path.empty() || Path == "-")
    return llvm::Error::success();
  std::string Target = targetOf(Path);
  if (llvm::sys::path::extension(Target) == ".tally")
    return cannotWrite(Path, "that is the name of a profile");
  if (fs::exists(Target) && !fs::is_regular_file(Target))
    return cannotWrite(Path, "it is not a regular file");
  llvm::StringRef Folder = llvm::sys::path::parent_path(Target);
  if (std::error_code Failure =
          fs::access((Folder.empty() ? "." : Folder) + "/", fs::AccessMode::Write))
    return cannotWrite(Path, Failure.message());
  return llvm::Error::success();
}

int report(const reader::Selection &Chosen, const views::ReportOptions &Options, int Descriptor) {
  model::Profile Whole = reader::readProfile(Chosen, Options.IsNet);
  if (Whole.Processes.empty()) {
    llvm::for_each(Whole.Losses, printError);
    return FailureStatus;
  }
  llvm::for_each(Whole.Losses, printWarning);
  if (Options.As == views::Format::Json || Options.Shows == views::View::Memory)
    reader::readStaticData(Whole);
  // CSV has no place for notes.
  if (Options.As == views::Format::Csv)
    for (const std::string &Note : analysis::notesOn(Whole))
      printNote(Note);

  if (llvm::Error Failure = Options.OutputFile.empty()
                                ? writeToDescriptor(Whole, Options, Descriptor)
                                : writeToFile(Whole, Options)) {
    printError(takeProblem(std::move(Failure)));
    return FailureStatus;
  }
  return 0;
}

} // namespace tally::commands
