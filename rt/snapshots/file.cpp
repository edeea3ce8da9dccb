// See file.h.

#include "rt/snapshots/file.h"

#include "rt/format/scratch.h"
#include "rt/format/snapshot_file.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"
#include "rt/store/profile_file.h"

#include <climits>
#include <fcntl.h>
#include <new>
#include <sys/file.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

struct OpenFile {
  long Descriptor;
  uint64_t Size;
  uint64_t SizeLimit;

  long read(void *Bytes, uint64_t Count, uint64_t At) const {
    return sys(SYS_pread64, Descriptor, Bytes, Count, At);
  }
  long write(const void *Bytes, uint64_t Count, uint64_t At) const {
    return sys(SYS_pwrite64, Descriptor, Bytes, Count, At);
  }
  long truncate(uint64_t NewSize) const { return sys(SYS_ftruncate, Descriptor, NewSize); }
};

long lockAndAdd(long Descriptor, const layout::Mark &Taken, const layout::Mark *Reset) {
  static constexpr timespec Millisecond = {0, 1'000'000};
  for (int Waited = 0; sys(SYS_flock, Descriptor, LOCK_EX | LOCK_NB) == -EWOULDBLOCK; ++Waited) {
    if (Waited == SnapshotLockMilliseconds)
      return -EBUSY;
    sys(SYS_nanosleep, &Millisecond, nullptr);
  }
  struct stat Status;
  if (sys(SYS_fstat, Descriptor, &Status) != 0 || !S_ISREG(Status.st_mode) || Status.st_nlink != 1)
    return -EEXIST;
  return SnapshotWriter<OpenFile>::add(
      {Descriptor, static_cast<uint64_t>(Status.st_size), fileSizeLimit()}, Taken, Reset);
}

} // namespace

long addToSnapshotFile(const layout::Mark &Taken, const layout::Mark *Reset) {
  // The caller may be on a signal handler's small stack.
  Scratch Room(sizeof(Buffer<PATH_MAX>));
  if (!Room.bytes())
    return -ENOMEM;
  auto &Path = *new (Room.bytes()) Buffer<PATH_MAX>;
  if ((Path << snapshotsStem(profilePath()) << layout::SnapshotsExtension).isFull())
    return -ENAMETOOLONG;
  long Descriptor = sys(SYS_openat, AT_FDCWD, Path.chars(),
                        O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (Descriptor < 0)
    return Descriptor;
  long Error = lockAndAdd(Descriptor, Taken, Reset);
  // A child that another thread has forked meanwhile shares the lock.
  sys(SYS_flock, Descriptor, LOCK_UN);
  sys(SYS_close, Descriptor);
  return Error;
}

} // namespace tally::rt
