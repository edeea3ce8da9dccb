// See descriptors.h.

#include "rt/os/descriptors.h"

#include "rt/os/kernel_text.h"
#include "rt/os/system.h"

#include <algorithm>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// One more than the highest descriptor that may be open.
uint64_t sizeOfTable() {
  uint64_t Size = 0;
  KernelText Status("/proc/thread-self/status");
  for (std::string_view Line; Size == 0 && Status.nextLine(Line);)
    readField(Line, "FDSize:"sv, Size);
  constexpr uint64_t KernelsUsualLimit = 1 << 20;
  return Size != 0 ? Size : KernelsUsualLimit;
}

} // namespace

FileId idOf(long File) {
  struct stat Status;
  return sys(SYS_fstat, File, &Status) == 0 ? FileId{Status.st_dev, Status.st_ino} : FileId{0, 0};
}

uint64_t firstHeldNumber() {
  rlimit Limit = {0, 0};
  sys(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &Limit);
  return std::min(Limit.rlim_cur, SelectLimit) - HeldNumbers;
}

void HeldDescriptor::hold(long File) {
  adopt(sys(SYS_fcntl, File, F_DUPFD_CLOEXEC, firstHeldNumber()));
  sys(SYS_close, File);
}

void HeldDescriptor::adopt(long File) {
  Number = File;
  Id = idOf(File);
}

long HeldDescriptor::duplicate() const {
  constexpr long OpenProcess = 434;    // pidfd_open, on every architecture
  constexpr long TakeDescriptor = 438; // pidfd_getfd, from Linux 5.6
  if (long File = get(); File >= 0)
    return sys(SYS_fcntl, File, F_DUPFD_CLOEXEC, 0);
  // Closing a duplicate of one of the program's files in its own table would release its locks.
  if (Number <= 0 || sys(SYS_fcntl, Number, F_GETFD) != -EBADF || hasSystemCallFilter())
    return -EBADF;
  Descriptor Process(sys(OpenProcess, sys(SYS_getpid), 0));
  long File = sys(TakeDescriptor, Process.Number, Number, 0);
  if (Id.isOf(File))
    return File;
  sys(SYS_close, File);
  return -EBADF;
}

void HeldDescriptor::close() {
  if (long File = get(); File >= 0)
    sys(SYS_close, File);
  Number = 0;
}

bool leaveSharedDescriptors() {
  constexpr long CloseRange = 436; // from Linux 5.9, on every architecture
  constexpr unsigned Unshare = 2;  // CLOSE_RANGE_UNSHARE
  if (sys(CloseRange, 0, ~0U, Unshare) == 0)
    return true;
  // Containers forbid this older way. Without /proc, the copies would keep the program's pipes
  // open.
  if (sys(SYS_faccessat, AT_FDCWD, "/proc/thread-self/status", R_OK) != 0 ||
      sys(SYS_unshare, CLONE_FILES) != 0)
    return false;
  // This makes room for reading the size, even if the program has used up its descriptors.
  sys(SYS_close, 0);
  for (uint64_t Next = sizeOfTable(); Next-- > 0;)
    sys(SYS_close, Next);
  return true;
}

} // namespace tally::rt
