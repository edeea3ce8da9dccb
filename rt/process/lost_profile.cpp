// See lost_profile.h.

#include "rt/process/lost_profile.h"

#include "rt/calls/watcher.h"
#include "rt/process/process.h"
#include "rt/store/mapping.h"
#include "rt/store/mapping_move.h"
#include "rt/store/messages.h"
#include "rt/store/profile_file.h"

#include <sys/auxv.h>

// The linker's names for the ends of the code of the library or program that the runtime is in.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];
// NOLINTEND(readability-identifier-naming)

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

enum Fate : uint8_t { Kept, Detaching, Lost, Reported };
Fate ProfilesFate;
bool IsDetached;

/// The thread's first after the loss, until one runs so much higher on the stack that a signal's
/// frame could lie between the two.
TALLY_THREAD_LOCAL struct {
  uintptr_t Stack;
  uint64_t Mask;
} FirstHook;

uint64_t *StampInFile;
uint64_t LastStamp;

bool canRead(const void *Address) {
  return load(SystemCallsAreForbidden) || recordIsReadable(Address);
}

/// The watcher may be stamping meanwhile, and writes the file's stamp first.
bool wasWrittenOver() {
  if (!StampInFile)
    return false;
  if (!canRead(StampInFile))
    return true;
  uint64_t Earliest = load(LastStamp);
  uint64_t Found = load(*StampInFile);
  return Found < Earliest || Found > load(LastStamp) + 1;
}

/// Any number of threads may come here at once. None returns before the zeroes are in place.
void loseProfile() {
  // A handler with probes would come here too, and wait for its own thread.
  SignalsBlocked Blocked;
  stopWarnings();
  stopRecording();
  dismissWatcher();
  if (!replace(ProfilesFate, Kept, Detaching)) {
    while (load(ProfilesFate) == Detaching)
      pauseBriefly();
    return;
  }
  if (headerIsWritable() && load(TheHeader->Base) == reinterpret_cast<uintptr_t>(TheHeader))
    raiseFlag(layout::RecordingWasStopped);
  store(IsDetached, detachFromFile());
  store(ProfilesFate, Lost);
  // The watcher does not share the program's standard error.
  if (!isOnWatcher())
    warnOfLostProfile();
}

bool isInOwnImage(uintptr_t Address) {
  return Address >= reinterpret_cast<uintptr_t>(__ehdr_start) &&
         Address < reinterpret_cast<uintptr_t>(_etext);
}

bool sharesImageWithProgram() { return isInOwnImage(getauxval(AT_PHDR)); }

/// Where all code is in one image, only the thread's state can tell. It has a record until the
/// first hook that finds the profile lost. If that hook ran in a signal handler, and so under
/// another mask, the handler may have interrupted an earlier one.
bool isInRuntime(ucontext_t &Context) {
  bool WasInterrupted = FirstHook.Stack != 0 && FirstHook.Mask != bitsOf(Context.uc_sigmask);
  return isInOwnImage(programCounterIn(Context)) &&
         (!sharesImageWithProgram() || isOnWatcher() || ThisThread || IsMuted || WasInterrupted);
}

bool sendToSpareMemory(ucontext_t &Context) {
  constexpr size_t SpareBytes = size_t{1} << 20;
  // The watcher can be given up instead, and must leave some for the threads that cannot.
  uint32_t MostFaults = isOnWatcher() ? 1000 : 100'000;
  static uint32_t Faults;
  static char *Spare;
  uint64_t *Address = addressRegisterIn(Context);
  if (!Address || fetchAdd(Faults, 1) > MostFaults)
    return false;
  // It is mapped anew, since what earlier stores have left there must not pass for pointers.
  auto *Zeroes = static_cast<char *>(mapZeroesInAnyCase(load(Spare), SpareBytes));
  store(Spare, Zeroes);
  *Address = reinterpret_cast<uintptr_t>(Zeroes + (SpareBytes / 2));
  return Zeroes != nullptr;
}

/// The probe of an indirect call adds a signed 32-bit number from the profile to an address in it,
/// or two unsigned ones.
bool isReachOfProbe(const siginfo_t &Fault) {
  constexpr uint64_t Reach = uint64_t{1} << 33;
  uintptr_t Lowest = reinterpret_cast<uintptr_t>(TheHeader) - (Reach / 4);
  return Fault.si_signo == SIGSEGV && Fault.si_code == SEGV_MAPERR &&
         reinterpret_cast<uintptr_t>(Fault.si_addr) - Lowest < mappedSize() + Reach + (Reach / 4);
}

} // namespace

void guardProfile() {
  // Neither zeroes nor another process's profile will have this stamp.
  LastStamp = TheHeader->StartTicks + 1;
  StampInFile = static_cast<uint64_t *>(reserve(sizeof(uint64_t), /*IsOptional=*/true));
  if (StampInFile)
    *StampInFile = LastStamp;
}

bool stampProfile() {
  if (!StampInFile)
    return true;
  if (!replace(*StampInFile, LastStamp, LastStamp + 1))
    loseProfile();
  store(LastStamp, LastStamp + 1);
  return load(ProfilesFate) == Kept;
}

bool isProfileIntact() {
  if (load(ProfilesFate) == Kept && wasWrittenOver())
    loseProfile();
  return load(ProfilesFate) == Kept;
}

void giveUpRecord() {
  constexpr uintptr_t SmallestSignalFrame = 1024;
  auto Stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (ThisThread && !load(SystemCallsAreForbidden))
    FirstHook = {Stack, changeMask(SIG_BLOCK, 0)};
  else if (Stack > FirstHook.Stack + SmallestSignalFrame)
    FirstHook.Stack = 0;
  ThisThread = nullptr;
}

void warnOfLostProfile() {
  if (load(ProfilesFate) == Lost && replace(ProfilesFate, Lost, Reported))
    warnInAnyCase({"the profile '"sv, profileFilePath(),
                   "' was truncated or written over, or its disk is full; running on without it"sv},
                  {"leave a running program's profile alone, and keep room on its disk"sv});
}

bool recoverFromLostProfile(const siginfo_t &Fault, ucontext_t &Context) {
  auto Address = reinterpret_cast<uintptr_t>(Fault.si_addr);
  // A wild address in the frame pointer's register raises SIGBUS too, from the kernel itself.
  if (Fault.si_signo == SIGBUS && Fault.si_code != SI_KERNEL) {
    if (Fault.si_code != BUS_ADRERR || !isInMapping(Fault.si_addr))
      return false;
    loseProfile();
    return load(IsDetached);
  }
  if (isInRuntime(Context))
    return !isProfileIntact() && sendToSpareMemory(Context);
  // Zeroes lead such a probe back to its own slot.
  return isReachOfProbe(Fault) && !isProfileIntact() &&
         mapZeroesInAnyCase(reinterpret_cast<void *>(Address / pageSize() * pageSize()),
                            pageSize());
}

} // namespace tally::rt
