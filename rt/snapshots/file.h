// The file of a process's snapshots: marks, one after another. The process and `tally snapshot`
// both add to it, under a lock. It ends at the first mark that is not whole, or not this process's.

#ifndef TALLY_RT_SNAPSHOTS_FILE_H
#define TALLY_RT_SNAPSHOTS_FILE_H

#include "rt/snapshots/records.h"
#include "rt/system.h"

#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace tally {

/// What precedes SnapshotsExtension in the path of a profile's snapshots.
constexpr std::string_view snapshotsStem(std::string_view ProfilePath) {
  constexpr std::string_view Extension = ".tally";
  size_t Stem = ProfilePath.size() - Extension.size();
  if (ProfilePath.size() >= Extension.size() &&
      std::string_view(ProfilePath.data() + Stem, Extension.size()) == Extension)
    ProfilePath.remove_suffix(Extension.size());
  return ProfilePath;
}

class SnapshotFile {
public:
  /// An error that no system call gives.
  static constexpr long IsFull = -10000;

  /// Reset is the process's last, if any: a later one would replace it in the profile. Returns 0,
  /// IsFull or a negated error number, and adds nothing unless it adds all.
  static long add(const char *Path, const layout::Mark &Taken, const layout::Mark *Reset) {
    long Descriptor = rt::sys(SYS_openat, AT_FDCWD, Path,
                              O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);
    if (Descriptor < 0)
      return Descriptor;
    SnapshotFile File(Descriptor);
    long Error = File.lock();
    Error = Error != 0 ? Error : File.findEnd(Taken.StartUnixNs);
    Error = Error != 0 ? Error : File.append(Taken, Reset);
    // A child that another thread has forked meanwhile shares the lock.
    rt::sys(SYS_flock, Descriptor, LOCK_UN);
    rt::sys(SYS_close, Descriptor);
    return Error;
  }

private:
  explicit SnapshotFile(long Descriptor) : Descriptor(Descriptor) {}

  /// Some file systems have no locks, and there it goes without.
  long lock() const {
    constexpr int MostMilliseconds = 2000;
    for (int Waited = 0; Waited < MostMilliseconds; ++Waited) {
      if (rt::sys(SYS_flock, Descriptor, LOCK_EX | LOCK_NB) != -EWOULDBLOCK)
        return 0;
      timespec Pause = {0, 1'000'000};
      rt::sys(SYS_nanosleep, &Pause, nullptr);
    }
    return -EBUSY;
  }

  long findEnd(uint64_t StartUnixNs) {
    struct stat Status;
    if (rt::sys(SYS_fstat, Descriptor, &Status) != 0 || !S_ISREG(Status.st_mode) ||
        Status.st_nlink != 1)
      return -EEXIST;
    auto Size = static_cast<uint64_t>(Status.st_size);
    layout::Mark Old = {};
    while (rt::sys(SYS_pread64, Descriptor, &Old, sizeof(Old), End) == sizeof(Old) && End < Size &&
           isWhole(Old, StartUnixNs, Size - End)) {
      End += sizeOf(Old);
      if (Old.Kind == layout::MarkKind::Reset)
        LastResetTicks = Old.Ticks;
      else
        ++Count;
    }
    return End < Size ? rt::sys(SYS_ftruncate, Descriptor, End) : 0;
  }

  long append(const layout::Mark &Taken, const layout::Mark *Reset) const {
    uint64_t ResetBytes = Reset && Reset->Ticks != LastResetTicks ? sizeOf(*Reset) : 0;
    uint64_t NewEnd = End + ResetBytes + sizeOf(Taken);
    if (Count >= layout::MaxSnapshots || NewEnd > layout::MaxSnapshotFileBytes)
      return IsFull;
    // Writing past it would raise SIGXFSZ.
    rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
    rt::sys(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &Limit);
    if (NewEnd > Limit.rlim_cur)
      return -EFBIG;
    long Error = write(Reset, ResetBytes, End);
    Error = Error != 0 ? Error : write(&Taken, sizeOf(Taken), End + ResetBytes);
    if (Error != 0)
      rt::sys(SYS_ftruncate, Descriptor, End);
    return Error;
  }

  long write(const void *Bytes, uint64_t Size, uint64_t At) const {
    for (uint64_t Done = 0; Done < Size;) {
      long Written = rt::sys(SYS_pwrite64, Descriptor, static_cast<const char *>(Bytes) + Done,
                             Size - Done, At + Done);
      if (Written <= 0)
        return Written < 0 ? Written : -ENOSPC;
      Done += Written;
    }
    return 0;
  }

  long Descriptor;
  uint64_t End = 0;
  uint64_t LastResetTicks = 0;
  uint32_t Count = 0;
};

} // namespace tally

#endif
