// See profile_file.h.

#include "rt/store/profile_file.h"

#include "rt/format/layout.h"
#include "rt/format/live_copy.h"
#include "rt/os/descriptors.h"
#include "rt/os/kernel_text.h"
#include "rt/os/system.h"

#include <algorithm>
#include <climits>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

constexpr mode_t ChildrensMode = 01733;

Buffer<PATH_MAX> Path(nullptr);
/// Where the file is until it has a whole header; empty from then on.
Buffer<PATH_MAX> Draft(nullptr);
size_t FolderSize;
FileId OwnId;
HeldDescriptor HeldFile;
HeldDescriptor HeldFolder;
HeldDescriptor HeldCopyFolder;
/// Whether the process has lost the right to the output folder, or its way there.
bool IsOutOfReach;

/// What system calls resolve paths from, and how much of a path leads there.
long Origin = AT_FDCWD;
size_t OriginSize;

const char *presentPath() {
  return (Draft.view().empty() ? Path.chars() : Draft.chars()) + OriginSize;
}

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

/// Makes the file in the folder that Path holds.
long createInFolder(std::string_view Name) {
  size_t Folder = Path.view().size();
  // After exec, and once process ids wrap around, the plain name is taken.
  for (uint64_t Attempt = 0;; ++Attempt) {
    Path.shorten(Folder);
    Path << '/' << Name;
    if (Attempt != 0)
      Path << '.' << Attempt;
    Path << ".tally";
    Draft.shorten(0);
    if ((Draft << Path.view() << ".new").isFull())
      return -ENAMETOOLONG;
    // A command line, a note or a log line may hold what only the owner should read.
    long File = sys(SYS_openat, Origin, presentPath(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (File == -EEXIST)
      continue;
    // Holding the draft's name keeps other processes from taking the final one.
    struct stat Status;
    if (File >= 0 &&
        sys(SYS_newfstatat, Origin, Path.chars() + OriginSize, &Status, AT_SYMLINK_NOFOLLOW) == 0) {
      sys(SYS_close, File);
      removeProfileFile();
      continue;
    }
    OwnId = idOf(File);
    return File;
  }
}

/// Opens a folder of this user's in Parent, having made it if need be.
long openOwnFolder(long Parent, const char *Name, mode_t Mode) {
  sys(SYS_mkdirat, Parent, Name, 0700);
  long Folder = sys(SYS_openat, Parent, Name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat Status;
  if (Folder < 0 || (sys(SYS_fstat, Folder, &Status) == 0 && Status.st_uid == sys(SYS_geteuid) &&
                     sys(SYS_fchmod, Folder, Mode) == 0))
    return Folder;
  sys(SYS_close, Folder);
  return -EACCES;
}

/// Any user may write to the inner folder, but the outer one lets only this user reach it by name.
/// So it serves this process and its children whatever user they run as, and nobody else.
long openGuardedFolder(const char *OuterPath, const char *InnerName, mode_t Mode) {
  Descriptor Outer(openOwnFolder(AT_FDCWD, OuterPath, 0700));
  Descriptor Inner(Outer.Number < 0 ? Outer.Number : openOwnFolder(Outer.Number, InnerName, Mode));
  // Whoever gets this descriptor must not be able to list the folder.
  return Inner.Number < 0 ? Inner.Number : sys(SYS_openat, Inner.Number, ".", O_PATH | O_CLOEXEC);
}

long openChildrensFolder() {
  static Buffer<PATH_MAX> Name(nullptr);
  std::string_view Inner = viewOf(layout::ChildrensFolder);
  Name.shorten(0);
  Name << std::string_view(Path.chars(), FolderSize) << '/' << takeUntil(Inner, '/');
  return openGuardedFolder(Name.chars(), Inner.data(), ChildrensMode);
}

/// Finds the descriptor that handFolderOnIfOutOfReach() has left open.
long adoptChildrensFolder() {
  for (uint64_t First : {firstHeldNumber(), SelectLimit - HeldNumbers})
    for (uint64_t File = First; File != First + HeldNumbers; ++File)
      if (struct stat Status; sys(SYS_fstat, File, &Status) == 0 &&
                              Status.st_mode == (S_IFDIR | ChildrensMode) &&
                              (sys(SYS_fcntl, File, F_GETFL) & O_PATH) != 0) {
        HeldFolder.adopt(static_cast<long>(File));
        IsOutOfReach = true;
        return HeldFolder.get();
      }
  return -EBADF;
}

/// By the real user, whose rights a new program must have if it is to record anything.
bool mayWriteToFolder() {
  static Buffer<PATH_MAX> Folder(nullptr);
  if (Folder.view().empty())
    Folder << std::string_view(Path.chars(), FolderSize);
  return sys(SYS_faccessat, AT_FDCWD, Folder.chars(), W_OK) == 0;
}

/// Gives Act the path at which the kernel now knows the file that is mapped at an address.
template <typename Action> void findMappedPath(const void *Mapped, Action Act) {
  KernelText Maps("/proc/thread-self/maps");
  for (std::string_view Line; Maps.nextLine(Line);) {
    if (parseHex(takeUntil(Line, '-')) != reinterpret_cast<uintptr_t>(Mapped))
      continue;
    takeUntil(Line, '/');
    if (!Line.empty())
      Act(std::string_view(Line.data() - 1, Line.size() + 1));
    return;
  }
}

long openIfOurs(long From, const char *Name) {
  long File = sys(SYS_openat, From, Name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (File < 0 || OwnId.isOf(File))
    return File;
  sys(SYS_close, File);
  return -ENOENT;
}

/// A new descriptor of the file, or the negated error number.
long reopen(const void *Mapped) {
  if (long Held = HeldFile.duplicate(); Held != -EBADF)
    return Held;
  long File = openIfOurs(Origin, presentPath());
  // The watcher has a table of descriptors of its own.
  if (File == -EBADF)
    File = openIfOurs(Descriptor(HeldFolder.duplicate()).Number, presentPath());
  if (File == -ENOENT)
    findMappedPath(Mapped, [&](std::string_view Moved) {
      static Buffer<PATH_MAX> Name(nullptr);
      Name.shorten(0);
      File = openIfOurs(AT_FDCWD, (Name << Moved).chars());
    });
  return File;
}

/// These find a disk block for a page as it is first written. Others may refuse it much later.
bool isOnLocalDisk(long File) {
  constexpr uint32_t Zfs = 0x2fc12fc1;
  struct statfs Disk;
  if (sys(SYS_fstatfs, File, &Disk) != 0)
    return true;
  for (uint32_t Kind :
       std::initializer_list<uint32_t>{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                       F2FS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, Zfs})
    if (static_cast<uint32_t>(Disk.f_type) == Kind)
      return true;
  return false;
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
  HeldFile.close();
  Origin = AT_FDCWD;
  OriginSize = 0;
  Path.shorten(FolderSize);
  if (Path.isFull())
    return -ENAMETOOLONG;
  long Folder = HeldFolder.get();
  // In a changed root, the path would lead to a new folder that nobody looks in.
  long File = Folder >= 0 && sys(SYS_faccessat, AT_FDCWD, Path.chars(), F_OK) != 0 ? -ENOENT
                                                                                   : checkFolder();
  File = File == 0 ? createInFolder(Name) : File;
  Folder = File < 0 && Folder < 0 ? adoptChildrensFolder() : Folder;
  if (File >= 0 || Folder < 0)
    return File;
  Path.shorten(FolderSize);
  Origin = Folder;
  OriginSize = (Path << '/' << layout::ChildrensFolder).view().size() + 1;
  return createInFolder(Name);
}

uint64_t fileSizeLimit() {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &Limit);
  return Limit.rlim_cur;
}

long resizeProfileFile(long Descriptor, uint64_t Size) {
  return Size > fileSizeLimit() ? -EFBIG : sys(SYS_ftruncate, Descriptor, Size);
}

long resizeProfileFile(const void *Mapped, uint64_t Size) {
  long File = reopen(Mapped);
  if (File >= 0) {
    long Result = resizeProfileFile(File, Size);
    sys(SYS_close, File);
    return Result;
  }
  // A busy server may have no descriptor to spare.
  struct stat Status;
  bool IsAtPath = File == -EMFILE && Size <= fileSizeLimit() &&
                  sys(SYS_newfstatat, AT_FDCWD, Path.chars(), &Status, AT_SYMLINK_NOFOLLOW) == 0 &&
                  OwnId.isOf(Status);
  return IsAtPath ? sys(SYS_truncate, Path.chars(), Size) : File;
}

void publishProfileFile() {
  if (sys(SYS_renameat, Origin, presentPath(), Origin, Path.chars() + OriginSize) == 0)
    Draft.shorten(0);
}

void removeProfileFile() { sys(SYS_unlinkat, Origin, presentPath(), 0); }

void keepProfileWithinReach(bool WithChildren) {
  if (long File = HeldFile.get() < 0 ? openIfOurs(Origin, presentPath()) : -1; File >= 0)
    HeldFile.hold(File);
  if (long Folder = WithChildren && HeldFolder.get() < 0 ? openChildrensFolder() : -1; Folder >= 0)
    HeldFolder.hold(Folder);
}

void holdCopyFolder() {
  // It is not sticky, since a copy must be removed by whichever user the process has become.
  if (long Folder = openGuardedFolder(layout::HeldCopiesGuard,
                                      baseName(viewOf(layout::HeldCopiesFolder)).data(), 0733);
      Folder >= 0)
    HeldCopyFolder.hold(Folder);
}

long openHeldCopyFolder() { return HeldCopyFolder.duplicate(); }

void handFolderOnIfOutOfReach() {
  long Folder = HeldFolder.get();
  if (Folder < 0 || IsOutOfReach != mayWriteToFolder())
    return;
  IsOutOfReach = !IsOutOfReach;
  sys(SYS_fcntl, Folder, F_SETFD, IsOutOfReach ? 0 : FD_CLOEXEC);
}

bool newProgramsLackFolder() {
  return IsOutOfReach && !load(SystemCallsAreForbidden) &&
         sys(SYS_fcntl, HeldFolder.get(), F_GETFD) != 0;
}

unsigned spareHeldDescriptor(unsigned From, unsigned To) {
  unsigned Lowest = 0;
  for (long Held : {HeldFile.get(), HeldFolder.get(), HeldCopyFolder.get()})
    if (Held >= From && Held <= To && (Lowest == 0 || Held < Lowest))
      Lowest = static_cast<unsigned>(Held);
  // The program means to pass no descriptor on to another.
  if (Lowest != 0)
    sys(SYS_fcntl, Lowest, F_SETFD, FD_CLOEXEC);
  return Lowest;
}

bool profileFileIsDeleted(const void *Mapped) {
  struct stat Status;
  if (sys(SYS_newfstatat, Origin, presentPath(), &Status, AT_SYMLINK_NOFOLLOW) == 0 &&
      OwnId.isOf(Status))
    return false;
  bool IsDeleted = false;
  findMappedPath(Mapped, [&](std::string_view Now) {
    // NFS gives such a name to a deleted file that is still in use.
    IsDeleted = contains(Now, " (deleted)"sv) || startsWith(baseName(Now), ".nfs"sv);
  });
  return IsDeleted;
}

long findWriteBackError(const void *Mapped) {
  long File = reopen(Mapped);
  if (File < 0)
    return 0;
  // A local disk is not waited for: it only tells of what has failed already.
  long Result = isOnLocalDisk(File)
                    ? sys(SYS_sync_file_range, File, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE)
                    : sys(SYS_fdatasync, File);
  sys(SYS_close, File);
  return Result == -EDQUOT || Result == -ENOSPC || Result == -EIO || Result == -ESTALE ? Result : 0;
}

long reopenProfileFile(const void *Mapped) { return reopen(Mapped); }

bool isOnOwnDisk(long Descriptor) {
  struct statfs Disk;
  return sys(SYS_fstatfs, Descriptor, &Disk) == 0 &&
         static_cast<uint32_t>(Disk.f_type) != TMPFS_MAGIC && isOnLocalDisk(Descriptor);
}

std::string_view profileFilePath() { return Path.view(); }

} // namespace tally::rt
