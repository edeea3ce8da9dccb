// See disk_writes.h.

#include "rt/process/disk_writes.h"

#include "rt/calls/clock.h"
#include "rt/os/kernel_text.h"
#include "rt/process/signal_actions.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr uint64_t SecondNs = 1'000'000'000;
/// The kernel writes a file back 2,880 times a day, so one of this size costs 1.5 GB at most.
constexpr uint64_t LargestOnDisk = uint64_t{512} << 10;
/// Saving takes a gigabyte a day.
constexpr uint64_t NsPerSavedByte = 86'400;

uint64_t NextTicks;
LiveCopy *Record;

bool isOutsideContainers() {
  constexpr ino_t FirstPidNamespace = 0xeffffffc;
  struct stat Status;
  return sys(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/pid", &Status, 0) == 0 &&
         Status.st_ino == FirstPidNamespace;
}

/// A debugger would stop at the signal.
bool mayTakeBusError(const Thread &Other) {
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(load(Other.Tid)) << "/status";
  KernelText Status(Path.chars());
  for (std::string_view Line; Status.nextLine(Line);) {
    std::string_view Key = takeUntil(Line, ':');
    bool IsMask = same(Key, "SigBlk"sv);
    if ((IsMask || same(Key, "TracerPid"sv)) &&
        (parseHex(trimmed(Line)) & (IsMask ? maskOf(SIGBUS) : UINT64_MAX)) != 0)
      return false;
  }
  return true;
}

/// A thread that meets the move with SIGBUS blocked would be killed, and the process with it.
bool allThreadsCanWait() {
  for (Thread *Other = load(TheHeader->NewestThread); Other; Other = Other->Previous)
    if (load(Other->HasEnded) == 0 && !mayTakeBusError(*Other))
      return false;
  return handlersLetBusErrorsThrough();
}

void tryToMove() {
  if (TheHeader->Rank >= 0 || (load(TheHeader->Flags) & FileIsIncomplete) != 0 ||
      !isOutsideContainers() || !allThreadsCanWait())
    return;
  if (!Record) {
    Record = static_cast<LiveCopy *>(
        reserve(sizeof(LiveCopy) + sizeof(Text) + profilePath().size() + 1, /*IsOptional=*/true));
    if (!Record)
      return;
    auto *Path = reinterpret_cast<Text *>(Record + 1);
    Path->Size = profilePath().size();
    copyBytes(Path + 1, profilePath().data(), Path->Size);
    Record->Path = Path;
  }
  sweepLiveCopies();
  moveToLiveCopy(*Record, allThreadsCanWait);
}

} // namespace

void watchDiskWrites() {
  constexpr uint64_t RetryNs = 5 * SecondNs;
  uint64_t Now = readClock();
  if (Now < NextTicks || TheSettings.StaysOnDisk ||
      load(TheHeader->ReservedBytes) <= LargestOnDisk || profilePath().empty() ||
      Now - TheHeader->StartTicks < ticksIn(TheSettings.SecondsOnDisk * SecondNs))
    return;
  if (hasLiveCopy())
    saveLiveCopy(/*IsLast=*/false);
  else
    tryToMove();
  NextTicks = readClock() + ticksIn(hasLiveCopy() ? mappedSize() * NsPerSavedByte : RetryNs);
}

void forgetDiskWritesInChild() {
  NextTicks = 0;
  Record = nullptr;
  forgetLiveCopyInChild();
}

} // namespace tally::rt
