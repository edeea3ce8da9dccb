// Descriptors of Tally's own: passing ones, ones that it keeps among the program's, and a table in
// which one of its threads opens files that the program cannot see, close or run out of.

#ifndef TALLY_RT_OS_DESCRIPTORS_H
#define TALLY_RT_OS_DESCRIPTORS_H

#include "rt/os/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

namespace tally::rt {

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

/// What tells a file from any other.
struct FileId {
  dev_t Device;
  ino_t Inode;

  bool isOf(const struct stat &Status) const {
    return Status.st_dev == Device && Status.st_ino == Inode;
  }
  bool isOf(long File) const {
    struct stat Status;
    return sys(SYS_fstat, File, &Status) == 0 && isOf(Status);
  }
};
FileId idOf(long File);

/// Held descriptors have the last numbers below this, or below the process's limit.
constexpr uint64_t SelectLimit = 1024;
constexpr uint64_t HeldNumbers = 8;
uint64_t firstHeldNumber();

/// A descriptor in the program's table, which the program may close and give to another file.
class HeldDescriptor {
public:
  /// Takes File over, and moves it far above the numbers that the program expects to be given.
  void hold(long File);
  /// Takes one over from the program that the process ran before.
  void adopt(long File);
  /// Negative unless it still is what it was, and the calling thread shares the program's table.
  long get() const { return Number > 0 && Id.isOf(Number) ? Number : -EBADF; }
  /// A new descriptor of the same file, also for a thread that has a table of its own.
  long duplicate() const;
  void close();

private:
  long Number = 0;
  FileId Id = {0, 0};
};

/// Gives the calling thread an empty table of descriptors of its own. False if it still shares one.
bool leaveSharedDescriptors();

/// Visit takes a descriptor of the folder, and each name in it.
template <typename Action> void forEachInFolder(const char *Path, Action Visit) {
  Descriptor Folder(sys(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  alignas(dirent64) char Room[1024];
  for (long Size = 0; (Size = sys(SYS_getdents64, Folder.Number, Room, sizeof(Room))) > 0;) {
    for (const char *Next = Room; Next < Room + Size;) {
      const auto &Entry = *reinterpret_cast<const dirent64 *>(Next);
      Visit(Folder.Number, viewOf(Entry.d_name));
      Next += Entry.d_reclen;
    }
  }
}

} // namespace tally::rt

#endif
