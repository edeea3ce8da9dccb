// See profile_file.h.

#include "rt/profile_file.h"

#include "rt/system.h"

#include <climits>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

Buffer<PATH_MAX> Path(nullptr);
/// Where the file is until it has a whole header; empty from then on.
Buffer<PATH_MAX> Draft(nullptr);
size_t FolderSize;
dev_t Device;
ino_t Inode;

const char *presentPath() { return Draft.view().empty() ? Path.chars() : Draft.chars(); }

/// The error of the last step, which is the one that matters.
long makeFolders() {
  static char Prefix[PATH_MAX];
  long Result = 0;
  for (size_t End = 1; End <= FolderSize; ++End) {
    if (End < FolderSize && Path.view()[End] != '/')
      continue;
    copyBytes(Prefix, Path.chars(), End);
    Prefix[End] = 0;
    long Made = sys(SYS_mkdirat, AT_FDCWD, Prefix, 0777);
    if (Made != -ENOENT || Result == 0)
      Result = Made == -EEXIST ? 0 : Made;
  }
  return Result;
}

/// A user may link the folder to a bigger disk, but another user may not do it for them.
long checkFolder() {
  struct stat Status;
  long Result = sys(SYS_newfstatat, AT_FDCWD, Path.chars(), &Status, AT_SYMLINK_NOFOLLOW);
  if (Result == -ENOENT)
    return makeFolders();
  bool IsPlanted = Result == 0 && S_ISLNK(Status.st_mode) && Status.st_uid != 0 &&
                   Status.st_uid != sys(SYS_geteuid);
  return IsPlanted ? -EACCES : Result;
}

} // namespace

void chooseOutputFolder(std::string_view Folder) {
  static char Current[PATH_MAX];
  if (Folder[0] != '/' && sys(SYS_getcwd, Current, sizeof(Current)) > 0 && Current[0] == '/')
    Path << Current << (Current[1] != 0 ? "/" : "");
  while (Folder.size() > 1 && Folder.back() == '/')
    Folder.remove_suffix(1);
  Path << Folder;
  FolderSize = Path.view().size();
}

long createProfileFile(std::string_view Name) {
  Path.shorten(FolderSize);
  if (Path.isFull())
    return -ENAMETOOLONG;
  if (long Result = checkFolder())
    return Result;
  // After exec, and once process ids wrap around, the plain name is taken.
  for (uint64_t Attempt = 0;; ++Attempt) {
    Path.shorten(FolderSize);
    Path << '/' << Name;
    if (Attempt != 0)
      Path << '.' << Attempt;
    Path << ".tally";
    Draft.shorten(0);
    if ((Draft << Path.view() << ".new").isFull())
      return -ENAMETOOLONG;
    long File =
        sys(SYS_openat, AT_FDCWD, Draft.chars(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (File == -EEXIST)
      continue;
    // Holding the draft's name keeps other processes from taking the final one.
    struct stat Status;
    if (File >= 0 &&
        sys(SYS_newfstatat, AT_FDCWD, Path.chars(), &Status, AT_SYMLINK_NOFOLLOW) == 0) {
      sys(SYS_close, File);
      removeProfileFile();
      continue;
    }
    if (File >= 0 && sys(SYS_fstat, File, &Status) == 0) {
      Device = Status.st_dev;
      Inode = Status.st_ino;
    }
    return File;
  }
}

uint64_t fileSizeLimit() {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &Limit);
  return Limit.rlim_cur;
}

long resizeProfileFile(long Descriptor, uint64_t Size) {
  return Size > fileSizeLimit() ? -EFBIG : sys(SYS_ftruncate, Descriptor, Size);
}

long resizeProfileFile(uint64_t Size) {
  long File =
      sys(SYS_openat, AT_FDCWD, presentPath(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (File < 0)
    return File;
  struct stat Status;
  bool IsOurs =
      sys(SYS_fstat, File, &Status) == 0 && Status.st_dev == Device && Status.st_ino == Inode;
  long Result = IsOurs ? resizeProfileFile(File, Size) : -ENOENT;
  sys(SYS_close, File);
  return Result;
}

void publishProfileFile() {
  if (sys(SYS_renameat, AT_FDCWD, Draft.chars(), AT_FDCWD, Path.chars()) == 0)
    Draft.shorten(0);
}

void removeProfileFile() { sys(SYS_unlinkat, AT_FDCWD, presentPath(), 0); }

std::string_view profileFilePath() { return Path.view(); }

} // namespace tally::rt
