// See lost_profile.h.

#include "rt/process/lost_profile.h"

#include "rt/calls/watcher.h"
#include "rt/process/process.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"
#include "rt/store/profile_file.h"

#include <sys/mman.h>

// The linker's names for the ends of the code of the library or program that the runtime is in.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];
// NOLINTEND(readability-identifier-naming)

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

enum Fate : uint8_t { Kept, Detaching, Lost, Reported };
Fate ProfilesFate;

uint64_t *StampInFile;
uint64_t LastStamp;

bool wasWrittenOver() {
  uint64_t Expected = load(LastStamp);
  return StampInFile && (!isReadable(StampInFile) || load(*StampInFile) < Expected);
}

/// Any number of threads may come here at once. None returns before the zeroes are in place.
void loseProfile() {
  stopRecording();
  dismissWatcher();
  if (!replace(ProfilesFate, Kept, Detaching)) {
    while (load(ProfilesFate) == Detaching)
      pauseBriefly();
    return;
  }
  if (headerIsWritable() && load(TheHeader->Base) == reinterpret_cast<uintptr_t>(TheHeader))
    raiseFlag(layout::RecordingWasStopped);
  detachFromFile();
  store(ProfilesFate, Lost);
  // The watcher does not share the program's standard error.
  if (!isOnWatcher())
    warnOfLostProfile();
}

/// In a static program all code is in one image, but a thread has a record only until the first
/// hook that finds the profile lost.
bool isInRuntime(const ucontext_t &Context) {
  const auto *Code = reinterpret_cast<const char *>(programCounterIn(Context));
  return Code >= __ehdr_start && Code < _etext && (isOnWatcher() || ThisThread);
}

bool sendToSpareMemory(ucontext_t &Context) {
  constexpr size_t SpareBytes = size_t{1} << 20;
  constexpr uint32_t MostFaults = 100'000;
  static uint32_t Faults;
  static char *Spare;
  if (!load(Spare))
    replace(Spare, nullptr, static_cast<char *>(mapMemory(SpareBytes)));
  uint64_t *Address = addressRegisterIn(Context);
  if (!Address || !load(Spare) || fetchAdd(Faults, 1) > MostFaults)
    return false;
  // What earlier stores have left there must not pass for pointers.
  sys(SYS_madvise, Spare, SpareBytes, MADV_DONTNEED);
  *Address = reinterpret_cast<uintptr_t>(Spare + (SpareBytes / 2));
  return true;
}

} // namespace

void guardProfile() {
  LastStamp = 0;
  StampInFile = static_cast<uint64_t *>(reserve(sizeof(uint64_t), /*IsOptional=*/true));
}

bool stampProfile() {
  if (!StampInFile)
    return true;
  if (!replace(*StampInFile, LastStamp, LastStamp + 1))
    loseProfile();
  store(LastStamp, LastStamp + 1);
  return load(ProfilesFate) == Kept;
}

void warnOfLostProfile() {
  if (load(ProfilesFate) == Lost && replace(ProfilesFate, Lost, Reported))
    warn({"the profile '"sv, profileFilePath(),
          "' was truncated or written over, or its disk is full; running on without it"sv},
         {"leave a running program's profile alone, and keep room on its disk"sv});
}

bool recoverFromLostProfile(const siginfo_t &Fault, ucontext_t &Context) {
  if (Fault.si_signo == SIGBUS) {
    if (Fault.si_code != BUS_ADRERR || !isInMapping(Fault.si_addr))
      return false;
    loseProfile();
    // The watcher still has a round to finish.
    if (isOnWatcher())
      sigdelset(&Context.uc_sigmask, SIGSEGV);
    return isReadable(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(Fault.si_addr) & ~7UL));
  }
  if (!isInRuntime(Context))
    return false;
  if (load(ProfilesFate) == Kept && wasWrittenOver())
    loseProfile();
  return load(ProfilesFate) != Kept && sendToSpareMemory(Context);
}

} // namespace tally::rt
