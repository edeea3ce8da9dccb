// See fault_gate.h.

#include "rt/os/fault_gate.h"

#include <ctime>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

namespace tally::rt {
namespace {

// Older headers lack these.
constexpr int UserModeOnly = 1;
constexpr uint64_t MinorFaultsOfSharedMemory = 1 << 10;
constexpr uint64_t MinorMode = 1 << 2;

/// What the helping thread is to move. One gate moves at a time.
struct {
  uintptr_t From;
  uint64_t Size;
  uintptr_t To;
} Order;
int32_t HelperTid; // the kernel clears it when the thread ends
alignas(64) char HelperStack[1024];
alignas(64) char NoThreadBlock[256];

void carryOutOrder() {
  sys(SYS_mremap, Order.From, Order.Size, Order.Size, MREMAP_MAYMOVE | MREMAP_FIXED, Order.To);
}

long openFaults() {
  long Faults =
      hasSystemCallFilter() ? -EPERM : sys(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | UserModeOnly);
  uffdio_api Wanted = {UFFD_API, UFFD_FEATURE_EVENT_REMAP | MinorFaultsOfSharedMemory, 0};
  if (Faults < 0 || sys(SYS_ioctl, Faults, UFFDIO_API, &Wanted) == 0)
    return Faults;
  sys(SYS_close, Faults);
  return -ENOSYS;
}

} // namespace

FaultGate::FaultGate() : Faults(openFaults()) {}

FaultGate::~FaultGate() {
  if (Size == 0)
    return;
  // Closing is not enough if another thread has forked, and so duplicated the descriptor.
  uffdio_range Range = {Start, Size};
  sys(SYS_ioctl, Faults.Number, UFFDIO_UNREGISTER, &Range);
  sys(SYS_ioctl, Faults.Number, UFFDIO_WAKE, &Range);
}

bool FaultGate::shut(uintptr_t Address, uint64_t Bytes) {
  uffdio_register Wanted = {{Address, Bytes}, UFFDIO_REGISTER_MODE_MISSING | MinorMode, 0};
  if (sys(SYS_ioctl, Faults.Number, UFFDIO_REGISTER, &Wanted) != 0)
    return false;
  Start = Address;
  Size = Bytes;
  // A page that is mapped already would not fault, and after mlockall all are.
  sys(SYS_munlock, Start, Size);
  return sys(SYS_madvise, Start, Size, MADV_DONTNEED) == 0;
}

/// False if the helper has ended without having moved anything.
bool FaultGate::readUntilMoved() const {
  while (load(HelperTid) != 0) {
    pollfd Awaited = {static_cast<int>(Faults.Number), POLLIN, 0};
    timespec Patience = {0, 1'000'000};
    sys(SYS_ppoll, &Awaited, 1, &Patience, nullptr);
    for (uffd_msg News; sys(SYS_read, Faults.Number, &News, sizeof(News)) == sizeof(News);)
      if (News.event == UFFD_EVENT_REMAP)
        return true;
  }
  return false;
}

// A range stays shut through mremap only if the kernel reports the move, and mremap does not return
// until that report has been read. So one thread moves, and another reads.
bool FaultGate::moveTo(uintptr_t Address) {
  constexpr long Flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                         CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID |
                         CLONE_UNTRACED;
  Order = {Start, Size, Address};
  long Tid = tallyStartThread(Flags, HelperStack + sizeof(HelperStack), &HelperTid, carryOutOrder,
                              NoThreadBlock);
  if (Tid < 0)
    return false;
  bool HasMoved = readUntilMoved();
  // The program may be waiting to have a single thread, as for unshare.
  constexpr int MostPauses = 1000;
  for (int Pauses = 0;
       load(HelperTid) != 0 || (Pauses < MostPauses && threadExists(static_cast<int>(Tid)));
       ++Pauses)
    pauseBriefly();
  Start = HasMoved ? Address : Start;
  return HasMoved;
}

} // namespace tally::rt
