// See disk_writes.h.

#include "rt/process/disk_writes.h"

#include "rt/calls/clock.h"
#include "rt/memory/sampler.h"
#include "rt/os/descriptors.h"
#include "rt/os/environment.h"
#include "rt/os/shared_memory.h"
#include "rt/store/left_copies.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"
#include "rt/store/profile_file.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr uint64_t SecondNs = 1'000'000'000;
/// The kernel writes a file back 2,880 times a day, so one of this size costs 1.5 GB at most.
constexpr uint64_t LargestOnDisk = uint64_t{512} << 10;
/// Saving takes a gigabyte a day.
constexpr uint64_t NsPerSavedByte = 86'400;
/// How often the watcher makes sure that the copy is still there.
constexpr uint64_t CheckNs = SecondNs / 4;

/// Forked children inherit these. The last is noted while the process still can find it out.
bool IsRuledOut;
bool HasTriedToHoldFolder;
bool HasCleaner;

uint64_t NextTicks;
uint64_t NextSaveTicks;
bool HadCopy;
/// Moves that were refused or undone. Each doubles the wait for the next.
unsigned Setbacks;

/// A batch system cleans /dev/shm after each job, and Valgrind complains of userfaultfd.
bool environmentRulesOut() {
  for (std::string_view Name : {"SLURM_JOB_ID"sv, "PBS_JOBID"sv, "LSB_JOBID"sv, "FLUX_JOB_ID"sv})
    if (!variable(Name).empty())
      return true;
  return isUnderValgrind();
}

bool copyWouldLast() {
  auto User = static_cast<uint32_t>(sys(SYS_geteuid));
  if (Descriptor(openHeldCopyFolder()).Number >= 0)
    return !HasCleaner || isSystemUser(User);
  return sharedMemoryIsTheMachines() && cleanerSpares(User);
}

/// Unlike a file's pages, the copy's cannot be dropped when memory runs short.
bool hasMemoryToSpare() {
  constexpr uint64_t MostOfWhatIsLeft = 8;
  return mappedSize() <= readHeadroom() / MostOfWhatIsLeft;
}

bool tryToMove() {
  if (TheHeader->Rank >= 0 || (load(TheHeader->Flags) & FileIsIncomplete) != 0 ||
      hasSystemCallFilter() || !copyWouldLast())
    return false;
  sweepLiveCopies();
  return hasMemoryToSpare() && moveToLiveCopy();
}

void planSave() {
  NextSaveTicks = readClock() + ticksIn(load(TheHeader->ReservedBytes) * NsPerSavedByte);
}

void tendCopy() {
  if (liveCopyIsUnlinked()) {
    IsRuledOut = true;
    if (leaveLiveCopy())
      return;
    // Saving is all that is left, so it comes as often as the kernel would write the file back.
    NextSaveTicks = 0;
    NextTicks = readClock() + ticksIn(30 * SecondNs);
  }
  if (readClock() >= NextSaveTicks) {
    saveLiveCopy();
    planSave();
  }
}

} // namespace

void startDiskWrites() {
  IsRuledOut = IsRuledOut || TheSettings.StaysOnDisk || TheSettings.Mode != Timing::Adaptive ||
               environmentRulesOut();
}

void watchDiskWrites() {
  uint64_t Now = readClock();
  if (Now < NextTicks || load(TheHeader->ReservedBytes) <= LargestOnDisk || profilePath().empty() ||
      Now - TheHeader->StartTicks < ticksIn(TheSettings.SecondsOnDisk * SecondNs))
    return;
  NextTicks = Now + ticksIn(CheckNs);
  if (hasLiveCopy())
    return tendCopy();
  if (IsRuledOut)
    return;
  if (!std::exchange(HadCopy, false) && tryToMove()) {
    HadCopy = true;
    return planSave();
  }
  constexpr unsigned MostDoublings = 8;
  uint64_t Seconds = std::clamp<uint64_t>(TheSettings.SecondsOnDisk, 1, 15);
  NextTicks = Now + ticksIn((Seconds << std::min(Setbacks++, MostDoublings)) * SecondNs);
}

void keepLiveCopyWithinReach(bool IsForGood) {
  if (!liveCopyIsInHeldFolder())
    leaveLiveCopy();
  if (!IsForGood || IsRuledOut || profilePath().empty() ||
      std::exchange(HasTriedToHoldFolder, true) || sys(SYS_geteuid) != 0 || hasSystemCallFilter() ||
      hasLiveCopy() || !sharedMemoryIsTheMachines())
    return;
  HasCleaner = machineHasCleaner();
  holdCopyFolder();
  // Afterwards it could not, and a server that is killed again and again would fill the folder.
  sweepLiveCopies();
}

void forgetDiskWritesInChild() {
  NextTicks = 0;
  HadCopy = false;
  Setbacks = 0;
  forgetLiveCopyInChild();
}

} // namespace tally::rt
