// See live_copy.h.

#include "rt/store/live_copy.h"

#include "rt/format/list_walk.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"
#include "rt/store/profile_file.h"
#include "rt/store/sections.h"

#include <algorithm>
#include <ctime>
#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>

namespace tally::rt {
namespace {

using namespace layout;

/// Null unless the profile has moved.
LiveCopy *TheCopy;
uint32_t SavingLock;

class Descriptor {
public:
  explicit Descriptor(long Number) : Number(Number) {}
  ~Descriptor() {
    if (Number >= 0)
      sys(SYS_close, Number);
  }
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;

  const long Number; // or the negated error number
};

bool writeAt(long File, const void *Bytes, uint64_t Size, uint64_t Offset) {
  for (uint64_t Done = 0; Done < Size;) {
    long Written = sys(SYS_pwrite64, File, static_cast<const char *>(Bytes) + Done, Size - Done,
                       Offset + Done);
    if (Written <= 0)
      return false;
    Done += static_cast<uint64_t>(Written);
  }
  return true;
}

/// Record is in Copy. With IsLast, the file is then no longer behind.
bool save(const Image &Copy, const LiveCopy &Record, long File, bool IsLast) {
  constexpr uint64_t UpToDate = 0;
  uint64_t Size = std::min<uint64_t>(load(Copy.header().FileBytes), Copy.size());
  return writeAt(File, &Copy.header(), Size, 0) &&
         (!IsLast ||
          writeAt(File, &UpToDate, sizeof(UpToDate), Copy.offsetOf(&Record.FileIsBehind)));
}

bool hasRoomInMemory(uint64_t Size) {
  constexpr uint64_t MostOfWhatIsFree = 4;
  struct statfs Disk;
  return sys(SYS_statfs, LiveCopyFolder, &Disk) == 0 &&
         static_cast<uint32_t>(Disk.f_type) == TMPFS_MAGIC &&
         Size <= Disk.f_bavail * static_cast<uint64_t>(Disk.f_bsize) / MostOfWhatIsFree;
}

/// Its owner is how a reader knows that the copy is no other user's forgery.
bool identifyFile(LiveCopy &Record) {
  Descriptor File(reopenProfileFile(fileMapping()));
  struct stat Status;
  if (sys(SYS_fstat, File.Number, &Status) != 0 || Status.st_uid != sys(SYS_geteuid) ||
      !isOnOwnDisk(File.Number))
    return false;
  Record.Device = Status.st_dev;
  Record.Inode = Status.st_ino;
  return true;
}

/// Returns whether the copy is of no more use.
bool settle(const Image &Copy, const struct stat &OfCopy) {
  const auto *Record = ListWalk(Copy).findSection<LiveCopy>(Copy.header().Sections);
  if (!Record || Record->FileIsBehind == 0)
    return true;
  std::string_view Path = Copy.text(Record->Path);
  Descriptor File(Path.empty() ? -ENOENT
                               : sys(SYS_openat, AT_FDCWD, Path.data(),
                                     O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat Status;
  if (sys(SYS_fstat, File.Number, &Status) == 0 && Status.st_dev == Record->Device &&
      Status.st_ino == Record->Inode && Status.st_size >= static_cast<long>(sizeof(Header))) {
    // A new file may have been given the old one's name and number.
    Descriptor Same(sys(SYS_openat, AT_FDCWD, Path.data(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    uint64_t Start = 0;
    sys(SYS_pread64, Same.Number, &Start, sizeof(Start), offsetof(Header, StartUnixNs));
    if (Start == Copy.header().StartUnixNs)
      return save(Copy, *Record, File.Number, /*IsLast=*/true);
  }
  // The file may only have been moved, so its reader is given a day to come.
  constexpr time_t Day = 86400;
  timespec Now = {0, 0};
  sys(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  uint64_t LifeNs = __uint128_t{Copy.header().LastAliveTicks - Copy.header().StartTicks} *
                        Copy.header().NsPerTickQ32 >>
                    32;
  auto EndedAt = static_cast<time_t>((Copy.header().StartUnixNs + LifeNs) / 1'000'000'000);
  return Now.tv_sec - std::max(EndedAt, OfCopy.st_mtime) > Day;
}

void sweep(long Folder, const char *Name) {
  Descriptor Copy(sys(SYS_openat, Folder, Name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat Status;
  Header Head;
  if (sys(SYS_fstat, Copy.Number, &Status) != 0 || !S_ISREG(Status.st_mode) ||
      Status.st_uid != sys(SYS_geteuid) || sys(SYS_flock, Copy.Number, LOCK_SH | LOCK_NB) != 0 ||
      sys(SYS_pread64, Copy.Number, &Head, sizeof(Head), 0) != sizeof(Head) ||
      !same({Head.Magic, sizeof(Magic)}, {Magic, sizeof(Magic)}) || Head.Version != FormatVersion ||
      Head.FileBytes < sizeof(Head) || Head.FileBytes > static_cast<uint64_t>(Status.st_size))
    return;
  long Mapped = sys(SYS_mmap, 0, Head.FileBytes, PROT_READ, MAP_SHARED, Copy.Number, 0);
  if (Mapped < 0)
    return;
  if (settle(Image(reinterpret_cast<void *>(Mapped), Head.FileBytes), Status))
    sys(SYS_unlinkat, Folder, Name, 0);
  sys(SYS_munmap, Mapped, Head.FileBytes);
}

Buffer<96> pathOfCopy() {
  Buffer<96> Path;
  writeLiveCopyPath(Path, *TheHeader);
  return Path;
}

} // namespace

bool moveToLiveCopy(LiveCopy &Record, bool (*IsStillSafe)()) {
  // It is sparse, and so long that it never needs to be found again and lengthened.
  uint64_t Length = roundUp((4 * TheHeader->MemoryLimit) + (uint64_t{4} << 30), LargestPageSize);
  if (!hasRoomInMemory(mappedSize()) || Length > fileSizeLimit() || !identifyFile(Record))
    return false;
  Descriptor Copy(sys(SYS_openat, AT_FDCWD, LiveCopyFolder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0600));
  Buffer<64> Nameless;
  Nameless << "/proc/thread-self/fd/" << static_cast<uint64_t>(Copy.Number);
  Buffer<96> Path = pathOfCopy();
  // The first copy gives it its pages, which leaves less to do while the program waits.
  if (sys(SYS_ftruncate, Copy.Number, Length) != 0 || sys(SYS_flock, Copy.Number, LOCK_EX) != 0 ||
      !writeAt(Copy.Number, TheHeader, mappedSize(), 0) || !IsStillSafe() ||
      sys(SYS_linkat, AT_FDCWD, Nameless.chars(), AT_FDCWD, Path.chars(), AT_SYMLINK_FOLLOW) != 0)
    return false;
  if (!findSection<LiveCopy>(TheHeader->Sections))
    addSection(TheHeader->Sections, Record);
  uint64_t Flag = reinterpret_cast<uintptr_t>(&Record.FileIsBehind) - TheHeader->Base;
  MappingMove Move(Copy.Number, Length);
  constexpr uint64_t Behind = 1;
  if (!Move.records() || !writeAt(Copy.Number, Move.records(), Move.size(), 0) ||
      !writeAt(Copy.Number, &Behind, sizeof(Behind), Flag) || !Move.finish(Flag)) {
    sys(SYS_unlinkat, AT_FDCWD, Path.chars(), 0);
    return false;
  }
  store(TheCopy, &Record);
  return true;
}

bool hasLiveCopy() { return load(TheCopy) != nullptr; }

void saveLiveCopy(bool IsLast) {
  if (!hasLiveCopy())
    return;
  Locked Guard(SavingLock);
  if (!Guard.isHeld() || !hasLiveCopy() || profilePath().empty())
    return;
  Descriptor File(reopenProfileFile(fileMapping()));
  bool IsSaved = save(Image(TheHeader, mappedSize()), *TheCopy, File.Number, IsLast);
  if (IsLast && (IsSaved || profileFileIsDeleted(fileMapping()))) {
    store(TheCopy->FileIsBehind, 0);
    store(TheCopy, nullptr);
    sys(SYS_unlinkat, AT_FDCWD, pathOfCopy().chars(), 0);
  }
}

void sweepLiveCopies() {
  Descriptor Folder(sys(SYS_openat, AT_FDCWD, LiveCopyFolder, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  alignas(dirent64) char Room[2048];
  for (long Size = 0; (Size = sys(SYS_getdents64, Folder.Number, Room, sizeof(Room))) > 0;) {
    for (const char *Next = Room; Next < Room + Size;) {
      const auto &Entry = *reinterpret_cast<const dirent64 *>(Next);
      if (startsWith(viewOf(Entry.d_name), viewOf(LiveCopyPrefix)))
        sweep(Folder.Number, Entry.d_name);
      Next += Entry.d_reclen;
    }
  }
}

void forgetLiveCopyInChild() {
  TheCopy = nullptr;
  SavingLock = 0;
}

} // namespace tally::rt
