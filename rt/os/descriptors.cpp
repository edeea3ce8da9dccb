// See descriptors.h.

#include "rt/os/descriptors.h"

#include "rt/os/kernel_text.h"
#include "rt/os/system.h"

#include <fcntl.h>
#include <sched.h>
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
