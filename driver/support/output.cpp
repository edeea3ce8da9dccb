// Output is written under a draft's name beside its place, and renamed once it is complete.

#include "driver/support/output.h"

#include "driver/llvm_versions.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/ioctl.h>

namespace tally {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::Error;

constexpr int NoDescriptor = -1;
constexpr const char *FileAdvice = "give -o a file in a writable folder, or - for standard output";
constexpr const char *FolderAdvice = "give -o a new or empty folder, inside a writable one";

int descriptorOf(const Output &To) {
  if (To.Path == "-")
    return STDOUT_FILENO;
  return To.Path.empty() ? To.Descriptor : NoDescriptor;
}

bool isDiscarded(const Output &To) { return To.Path == "/dev/null"; }

Error cannotWrite(const Output &To, const llvm::Twine &Cause, const char *Advice) {
  return fail(llvm::Twine("cannot write ") + To.What + " to '" + To.Path + "': " + Cause, Advice);
}

Error check(std::error_code Failure, const Output &To, const char *Advice) {
  return Failure ? cannotWrite(To, Failure.message(), Advice) : Error::success();
}

/// What a symbolic link leads to is replaced, not the link.
std::string targetOf(llvm::StringRef Path) {
  llvm::SmallString<0> Target;
  return (fs::real_path(Path, Target) ? Path : Target.str()).str();
}

std::string folderTargetOf(const Output &To) {
  return targetOf(llvm::StringRef(To.Path).rtrim('/'));
}

/// LLVM's TempFile would take each % in the folder's name for a placeholder.
std::string beside(const std::string &Target, const char *Suffix) {
  return Target + "." + std::to_string(getpid()) + Suffix;
}

std::error_code checkParentOf(llvm::StringRef Target) {
  llvm::StringRef Folder = path::parent_path(Target);
  return fs::access((Folder.empty() ? "." : Folder) + "/", fs::AccessMode::Write);
}

Error writeToDescriptor(const Output &To, int Descriptor, Writer Write) {
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  constexpr size_t BufferBytes = size_t{1} << 16;
  Out.SetBufferSize(BufferBytes);
  Out.enable_colors(wantsColour(Out));
  Error Unwritten = Write(Out);
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (Unwritten || !Failure)
    return Unwritten;
  return fail(llvm::Twine("cannot write ") + To.What + ": " + Failure.message());
}

Error writeNewFile(const Output &To, const std::string &Path, Writer Write, const char *Advice) {
  int Descriptor = NoDescriptor;
  unsigned Mode = To.IsProfile ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write;
  if (auto Failure = fs::openFileForWrite(Path, Descriptor, fs::CD_CreateNew, fs::OF_None, Mode))
    return check(Failure, To, Advice);
  Error Unwritten = writeToDescriptor(To, Descriptor, Write);
  std::error_code Failure;
  if (To.IsProfile && fsync(Descriptor) != 0 && errno != EINVAL)
    Failure = {errno, std::generic_category()};
  if (std::error_code Unclosed = fs::closeFile(Descriptor))
    Failure = Unclosed;
  return Unwritten ? std::move(Unwritten) : check(Failure, To, Advice);
}

/// Profiles and merged files begin alike, whatever they are named.
bool holdsProfiles(const std::string &Path) {
  llvm::StringRef Magic = "\x89TALLY";
  auto Start = llvm::MemoryBuffer::getFileSlice(Path, Magic.size(), 0);
  return Start && (*Start)->getBuffer() == Magic;
}

/// One rename cannot replace a folder that holds files.
std::error_code replaceFolder(const std::string &Target, const std::string &Draft) {
  if (!fs::exists(Target))
    return fs::rename(Draft, Target);
  std::string Old = beside(Target, ".old");
  if (std::error_code Failure = fs::rename(Target, Old))
    return Failure;
  std::error_code Failure = fs::rename(Draft, Target);
  std::ignore = Failure ? fs::rename(Old, Target) : fs::remove_directories(Old);
  return Failure;
}

} // namespace

Error checkOutput(const Output &To) {
  if (descriptorOf(To) != NoDescriptor || isDiscarded(To))
    return Error::success();
  std::string Target = targetOf(To.Path);
  if (!To.IsProfile && path::extension(Target) == ".tally")
    return cannotWrite(To, "that is the name of a profile", FileAdvice);
  if (fs::exists(Target) && !fs::is_regular_file(Target))
    return cannotWrite(To, "it is not a regular file", FileAdvice);
  if (path::extension(Target) == ".snapshots")
    return cannotWrite(To, "that is the name of a profile's snapshots", FileAdvice);
  if (!To.IsProfile && holdsProfiles(Target))
    return cannotWrite(To, "that file is a profile", FileAdvice);
  return check(checkParentOf(Target), To, FileAdvice);
}

Error writeOutput(const Output &To, Writer Write) {
  if (int Descriptor = descriptorOf(To); Descriptor != NoDescriptor)
    return writeToDescriptor(To, Descriptor, Write);
  if (isDiscarded(To))
    return Write(llvm::nulls());
  if (Error Failure = checkOutput(To))
    return Failure;
  std::string Target = targetOf(To.Path);
  std::string Draft = beside(Target, ".new");
  llvm::FileRemover RemoveUnlessRenamed(Draft);
  if (Error Failure = writeNewFile(To, Draft, Write, FileAdvice))
    return Failure;
  if (std::error_code Failure =
          To.Backup.empty() ? std::error_code() : fs::rename(Target, To.Backup))
    return check(Failure, To, FileAdvice);
  return check(fs::rename(Draft, Target), To, FileAdvice);
}

size_t widthFor(const Output &To, size_t Default) {
  // LLVM's own query reads only COLUMNS, which shells do not export.
  size_t Columns = 0;
  if (llvm::to_integer(llvm::StringRef(std::getenv("COLUMNS")).trim(), Columns, 10) && Columns != 0)
    return Columns;
  winsize Size = {};
  bool IsKnown = ioctl(descriptorOf(To), TIOCGWINSZ, &Size) == 0 && Size.ws_col != 0;
  return IsKnown ? Size.ws_col : Default;
}

Error checkFolder(const Output &To, IsOwnFile IsOwn) {
  if (descriptorOf(To) != NoDescriptor)
    return fail(llvm::Twine(To.What) + " is a folder of files, which a stream cannot hold",
                FolderAdvice);
  std::string Target = folderTargetOf(To);
  if (Target.empty() || Target == targetOf("."))
    return cannotWrite(To, "that folder cannot be replaced while it is in use", FolderAdvice);
  if (!fs::exists(Target))
    return check(checkParentOf(Target), To, FolderAdvice);
  std::error_code Failure;
  for (fs::recursive_directory_iterator Entry(Target, Failure, /*follow_symlinks=*/false), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (!IsOwn(Entry->path()))
      return cannotWrite(To, "it holds other files, such as '" + Entry->path() + "'", FolderAdvice);
  return check(Failure ? Failure : checkParentOf(Target), To, FolderAdvice);
}

Error writeFolder(const Output &To, IsOwnFile IsOwn, llvm::function_ref<Error(AddFile)> Write) {
  std::string Target = folderTargetOf(To);
  std::string Draft = beside(Target, ".new");
  if (Error Failure = checkFolder(To, IsOwn))
    return Failure;
  if (std::error_code Failure = fs::create_directory(Draft, /*IgnoreExisting=*/false, fs::all_all))
    return check(Failure, To, FolderAdvice);
  auto RemoveUnlessRenamed = atScopeExit([&] { std::ignore = fs::remove_directories(Draft); });
  auto Add = [&](const llvm::Twine &Name, Writer WriteFile) {
    std::string Path = (Draft + "/" + Name).str();
    std::error_code Failure =
        fs::create_directories(path::parent_path(Path), /*IgnoreExisting=*/true, fs::all_all);
    return Failure ? check(Failure, To, FolderAdvice)
                   : writeNewFile(To, Path, WriteFile, FolderAdvice);
  };
  if (Error Failure = Write(Add))
    return Failure;
  return check(replaceFolder(Target, Draft), To, FolderAdvice);
}

} // namespace tally
