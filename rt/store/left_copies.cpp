// See left_copies.h.
//
// A copy may be the work of a process with fewer rights than this one. So nothing in it is believed
// until the file that it names has confirmed it, and only the kernel reads it.

#include "rt/store/left_copies.h"

#include "rt/format/live_copy.h"
#include "rt/os/descriptors.h"
#include "rt/store/mapping_move.h"
#include "rt/store/profile_file.h"

#include <algorithm>
#include <climits>
#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tally::rt {
namespace {

using namespace layout;

template <typename Record> bool readAt(long File, uint64_t Offset, Record &Into) {
  return sys(SYS_pread64, File, &Into, sizeof(Into), Offset) == sizeof(Into);
}

/// What a copy or a file says of itself.
struct Claim {
  /// False unless it is a profile that has moved at some time.
  bool read(long File) {
    constexpr int MostSections = 100'000;
    IsProfile = sys(SYS_fstat, File, &Status) == 0 && S_ISREG(Status.st_mode) &&
                readAt(File, 0, Head) && Head.Version == FormatVersion &&
                same({Head.Magic, sizeof(Magic)}, {Magic, sizeof(Magic)});
    if (!IsProfile)
      return false;
    const Section *Next = Head.Sections;
    for (int Seen = 0; Next && Seen < MostSections; ++Seen, Next = Record.Head.Previous) {
      Offset = offsetOf(Next);
      if (!readAt(File, Offset, Record.Head))
        return false;
      if (Record.Head.Kind != LiveCopy::Is)
        continue;
      Owner = {Status.st_uid, 0};
      return readAt(File, Offset, Record) && (Record.Head.Size < sizeof(Record) + sizeof(Owner) ||
                                              readAt(File, Offset + sizeof(Record), Owner));
    }
    return false;
  }
  uint64_t offsetOf(const void *Address) const {
    return reinterpret_cast<uintptr_t>(Address) - Head.Base;
  }

  bool IsProfile;
  struct stat Status;
  Header Head;
  LiveCopy Record;
  LiveCopyOwner Owner;
  uint64_t Offset; // of Record
};

long openFileOf(long Copy, const Claim &OfCopy) {
  char Path[PATH_MAX];
  long Size = sys(SYS_pread64, Copy, Path, sizeof(Path),
                  OfCopy.offsetOf(OfCopy.Record.Path) + sizeof(Text));
  struct stat Status;
  bool IsThere = std::count(Path, Path + std::max(Size, 0L), 0) != 0 &&
                 sys(SYS_newfstatat, AT_FDCWD, Path, &Status, AT_SYMLINK_NOFOLLOW) == 0 &&
                 S_ISREG(Status.st_mode) &&
                 FileId{OfCopy.Record.Device, OfCopy.Record.Inode}.isOf(Status);
  return IsThere ? sys(SYS_openat, AT_FDCWD, Path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                 : -ENOENT;
}

/// The holes that a forked child's profile has stay holes.
bool transfer(long Copy, long File, long Size) {
  if (static_cast<uint64_t>(Size) > fileSizeLimit())
    return false;
  for (long At = 0; (At = sys(SYS_lseek, Copy, At, SEEK_DATA)) >= 0 && At < Size;) {
    long End = std::min(sys(SYS_lseek, Copy, At, SEEK_HOLE), Size);
    if (sys(SYS_lseek, File, At, SEEK_SET) != At ||
        sys(SYS_sendfile, File, Copy, &At, std::max(End - At, 0L)) <= 0)
      return false;
  }
  return true;
}

bool isOlderThan(time_t Seconds, time_t Moment) {
  timespec Now = {0, 0};
  sys(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  return Now.tv_sec - Moment > Seconds;
}

time_t endOf(const Header &Head) {
  uint64_t LifeNs = __uint128_t{Head.LastAliveTicks - Head.StartTicks} * Head.NsPerTickQ32 >> 32;
  return static_cast<time_t>((Head.StartUnixNs + LifeNs) / 1'000'000'000);
}

/// Returns whether the copy is of no more use.
bool settle(long Copy, const struct stat &Status) {
  constexpr time_t Minute = 60;
  constexpr time_t Day = 86400;
  Claim OfCopy;
  // A process that was killed as it moved leaves one that is empty, or only begun.
  if (!OfCopy.read(Copy)) {
    uint64_t Start = 0;
    readAt(Copy, 0, Start);
    return (Start == 0 || OfCopy.IsProfile) && isOlderThan(Minute, Status.st_mtime);
  }
  if (OfCopy.Record.FileIsBehind == 0)
    return true;
  Descriptor File(openFileOf(Copy, OfCopy));
  Claim OfFile;
  // The file may only have been moved, so its reader is given a day to come.
  if (!OfFile.read(File.Number) || OfFile.Head.StartUnixNs != OfCopy.Head.StartUnixNs ||
      OfFile.Owner.User != Status.st_uid)
    return isOlderThan(Day, std::max(endOf(OfCopy.Head), Status.st_mtime));
  if (sys(SYS_flock, File.Number, LOCK_SH | LOCK_NB) != 0)
    return false;
  constexpr uint64_t UpToDate = 0;
  return OfFile.Record.FileIsBehind == 0 ||
         (transfer(Copy, File.Number, static_cast<long>(OfCopy.Head.FileBytes)) &&
          writeAt(File.Number, &UpToDate, sizeof(UpToDate),
                  OfFile.Offset + offsetof(LiveCopy, FileIsBehind)));
}

void sweep(const char *Path, bool IsOfAnyUser) {
  forEachInFolder(Path, [&](long Folder, std::string_view Name) {
    if (!startsWith(Name, viewOf(LiveCopyPrefix)))
      return;
    Descriptor Copy(
        sys(SYS_openat, Folder, Name.data(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat Status;
    if (sys(SYS_fstat, Copy.Number, &Status) == 0 && S_ISREG(Status.st_mode) &&
        (IsOfAnyUser || Status.st_uid == sys(SYS_geteuid)) &&
        sys(SYS_flock, Copy.Number, LOCK_EX | LOCK_NB) == 0 && settle(Copy.Number, Status))
      sys(SYS_unlinkat, Folder, Name.data(), 0);
  });
}

} // namespace

void sweepLiveCopies() {
  sweep(LiveCopyFolder, /*IsOfAnyUser=*/false);
  // Anybody could have made a folder of that name.
  struct stat Status;
  if (sys(SYS_newfstatat, AT_FDCWD, HeldCopiesGuard, &Status, AT_SYMLINK_NOFOLLOW) == 0 &&
      S_ISDIR(Status.st_mode) && Status.st_uid == sys(SYS_geteuid))
    sweep(HeldCopiesFolder, /*IsOfAnyUser=*/true);
}

} // namespace tally::rt
