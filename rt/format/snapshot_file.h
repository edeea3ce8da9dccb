// Adds marks to the file of a process's snapshots, which SnapshotsHeader describes. The process and
// `tally snapshot` both do so, under a lock.

#ifndef TALLY_RT_FORMAT_SNAPSHOT_FILE_H
#define TALLY_RT_FORMAT_SNAPSHOT_FILE_H

#include "rt/format/snapshots.h"
#include "rt/os/system.h"

#include <ctime>
#include <fcntl.h>
#include <optional>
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
  // Errors that no system call gives.
  static constexpr long IsFull = -10000;
  static constexpr long IsDamaged = -10001;

  /// Reset is the process's last, if any: a later one would replace it in the profile. A new file
  /// is given to Owner, if that is allowed. Returns 0, one of the errors above or a negated error
  /// number, and adds nothing unless it adds all.
  static long add(const char *Path, const layout::Mark &Taken, const layout::Mark *Reset,
                  std::optional<uid_t> Owner = std::nullopt) {
    long Descriptor = rt::sys(SYS_openat, AT_FDCWD, Path,
                              O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (Descriptor < 0)
      return Descriptor;
    SnapshotFile File(Descriptor);
    long Error = File.lock();
    Error = Error != 0 ? Error : File.readHeader(Taken.StartUnixNs, Owner);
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

  long readHeader(uint64_t StartUnixNs, std::optional<uid_t> Owner) {
    struct stat Status;
    if (rt::sys(SYS_fstat, Descriptor, &Status) != 0 || !S_ISREG(Status.st_mode) ||
        Status.st_nlink != 1)
      return -EEXIST;
    auto Size = static_cast<uint64_t>(Status.st_size);
    if (Size == 0 && Owner)
      rt::sys(SYS_fchown, Descriptor, *Owner, -1);
    if (Size != 0) {
      rt::sys(SYS_pread64, Descriptor, &Head, sizeof(Head), 0);
      bool IsOwn = Head.StartUnixNs == StartUnixNs;
      if (IsOwn && isIntact(Head) && Head.FileBytes <= Size)
        return 0;
      // Only what an earlier process of the same name has left, in either format, may go.
      if (IsOwn || (!isIntact(Head) && Head.Magic != layout::MarkMagic))
        return IsDamaged;
    }
    Head = {layout::SnapshotsMagic, StartUnixNs, sizeof(Head), 0, 0, 0};
    long Error = mayGrowTo(sizeof(Head)) ? writeHeader() : -EFBIG;
    return Error != 0 ? Error : rt::sys(SYS_ftruncate, Descriptor, sizeof(Head));
  }

  /// Writing past the limit would raise SIGXFSZ.
  static bool mayGrowTo(uint64_t Size) {
    rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
    rt::sys(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &Limit);
    return Size <= Limit.rlim_cur;
  }

  long append(const layout::Mark &Taken, const layout::Mark *Reset) {
    if (Reset && Reset->Ticks == Head.LastResetTicks)
      Reset = nullptr;
    uint64_t OldEnd = Head.FileBytes;
    uint64_t Start = OldEnd + (Reset ? sizeOf(*Reset) + sizeof(uint64_t) : 0);
    Head.FileBytes = Start + sizeOf(Taken) + sizeof(uint64_t);
    if (++Head.SnapshotCount > layout::MaxSnapshots ||
        Head.FileBytes > layout::MaxSnapshotFileBytes)
      return IsFull;
    if (!mayGrowTo(Head.FileBytes))
      return -EFBIG;
    if (Reset)
      Head.LastResetTicks = Reset->Ticks;
    long Error = Reset ? writeMark(*Reset, OldEnd) : 0;
    Error = Error != 0 ? Error : writeMark(Taken, Start);
    Error = Error != 0 ? Error : writeHeader();
    if (Error != 0)
      rt::sys(SYS_ftruncate, Descriptor, OldEnd);
    return Error;
  }

  long writeHeader() {
    Head.Checksum = checksumOf(Head);
    return write(&Head, sizeof(Head), 0);
  }

  long writeMark(const layout::Mark &Taken, uint64_t At) const {
    uint64_t Checksum = hashWords(&Taken, sizeOf(Taken));
    long Error = write(&Taken, sizeOf(Taken), At);
    return Error != 0 ? Error : write(&Checksum, sizeof(Checksum), At + sizeOf(Taken));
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
  layout::SnapshotsHeader Head = {};
};

} // namespace tally

#endif
