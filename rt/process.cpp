// See process.h.

#include "rt/process.h"

#include "rt/functions.h"
#include "rt/identity.h"
#include "rt/inherit.h"
#include "rt/mapping.h"
#include "rt/print/tables.h"
#include "rt/settings.h"
#include "rt/timers.h"
#include "rt/watcher.h"

#include <cstdlib>
#include <pthread.h>
#include <sys/mman.h>

// NOLINTNEXTLINE(readability-identifier-naming): glibc's name.
extern "C" [[gnu::weak]] void *__libc_calloc(size_t, size_t);

namespace tally::rt {

using namespace layout;

ForkCanary Canary;

namespace {

enum Stage : uint32_t { Unstarted, Starting, Recording, Failed };
uint32_t CurrentStage;
bool IsForkedChild;

/// The thread's record while it is inside vfork, unshare or setns.
TALLY_THREAD_LOCAL Thread *SetAside;
bool WatcherIsPaused;

/// The magic number comes last, so that a file that has it has a whole header.
void completeHeader() {
  Header &Profile = *TheHeader;
  Profile.Version = FormatVersion;
  Profile.Sizes = CurrentSizes;
  Profile.MemoryLimit = TheSettings.MemoryLimit;
  calibrateClock();
  __atomic_thread_fence(__ATOMIC_RELEASE);
  copyBytes(Profile.Magic, Magic, sizeof(Magic));
}

Thread *attachFirstThread() {
  TheHeader->Mode = TheSettings.Mode;
  TheHeader->Pid = static_cast<int32_t>(sys(SYS_getpid));
  TheHeader->StartTicks = readClock();
  Canary.IsOwnProcess = true;
  return attachThread();
}

/// A probe may get here before the constructor does, from inside the program's malloc.
void startRecording() {
  if (!replace(CurrentStage, Unstarted, Starting))
    return;
  SignalsBlocked Blocked;
  readSettings();
  startClock();
  Thread *Me = createMapping(profileName().view()) ? attachFirstThread() : nullptr;
  if (Me) {
    sys(SYS_madvise, &Canary, sizeof(Canary), MADV_WIPEONFORK);
    describeProcess(*Me);
    completeHeader();
    if (TheSettings.Mode == Timing::Adaptive)
      ShortWindowTicks = ticksIn(WindowCalls * ShortCallNs);
  }
  store(CurrentStage, Me ? Recording : Failed);
}

/// The child must not count into its parent's file, yet its live frames point there.
void recordChild() {
  SignalsBlocked Blocked;
  CurrentStage = Starting;
  IsForkedChild = true;
  SetAside = nullptr;
  WatcherIsPaused = false;
  Slot *ParentPosition = Position;
  Position = &Nowhere;
  forgetWatcherInChild();
  forgetThreadsInChild();
  forgetFunctions();
  ParentMapping Parent = replaceMappingInChild(profileName().view());
  Thread *Me = attachFirstThread();
  if (Me) {
    describeChild(*Me, Parent);
    inheritOpenCalls(*Me, Parent, ParentPosition);
    completeHeader();
  }
  releaseParentMapping(Parent);
  CurrentStage = Me ? Recording : Failed;
}

void noteMissingWatcher() {
  if (TheSettings.Mode == Timing::Adaptive)
    raiseFlag(WatcherWasMissing);
}

void afterForkInChild() {
  if (CurrentStage != Recording)
    return;
  // An earlier handler with probes may have seen to it.
  if (!Canary.IsOwnProcess || TheHeader->Pid != sys(SYS_getpid))
    callLibc(recordChild);
  // Starting a thread allocates, and only libc's own allocator is sure to be unlocked by now.
  if (&calloc == &__libc_calloc)
    callLibc(startWatcher);
  else
    noteMissingWatcher();
}

void start() {
  callLibc([] {
    startRecording();
    if (load(CurrentStage) != Recording)
      return;
    currentThread();
    watchForThreadEnds();
    startWatcher();
    pthread_atfork(nullptr, nullptr, afterForkInChild);
  });
}

void finish() {
  Thread *Me = load(CurrentStage) == Recording ? currentThread() : nullptr;
  if (!Me)
    return;
  callLibc([&] {
    {
      InHook Guard(*Me);
      Position = &Me->Root->Self;
      returnTo(*Me, *Me->Root);
    }
    stopWatcher();
    nameAllNativeFunctions(*Me);
    constexpr uint64_t SlackForRunningThreads = 32 << 10;
    bool OthersRun = nameLiveThreads() > 1;
    calibrateClock();
    store(TheHeader->Ended, Ending::Exit);
    trimFile(OthersRun ? SlackForRunningThreads : 0);
    // A program that forks workers would fill the terminal with their summaries.
    printTables(IsForkedChild ? TheSettings.Print & AllTables : TheSettings.Print);
  });
}

// Before and after all of the program's own, whose priorities begin at 101.
[[gnu::used, gnu::section(".init_array.00050")]] void (*const Constructor)() = start;
[[gnu::used, gnu::section(".fini_array.00050")]] void (*const Destructor)() = finish;

} // namespace

Thread *findThreadSlowly() {
  if (load(CurrentStage) == Unstarted)
    callLibc(startRecording);
  if (load(CurrentStage) != Recording)
    return nullptr;
  if (!Canary.IsOwnProcess) {
    callLibc(recordChild);
    noteMissingWatcher();
    return ThisThread;
  }
  if (!SetAside)
    return attachThread();
  // The child of vfork runs on its parent's memory, and must leave no trace there.
  if (sys(SYS_getpid) != TheHeader->Pid)
    return nullptr;
  ThisThread = SetAside;
  SetAside = nullptr;
  if (replace(WatcherIsPaused, true, false))
    callLibc(startWatcher);
  return ThisThread;
}

void prepareFor(Thread &Me, Role Does) {
  if (Does == Role::Unwinds)
    return;
  if (Does == Role::NeedsOneThread) {
    callLibc([] {
      if (stopWatcher()) {
        waitUntilWatcherIsGone();
        store(WatcherIsPaused, true);
      }
    });
  }
  if (Does == Role::NeedsOneThread || Does == Role::SharesMemory) {
    SetAside = &Me;
    ThisThread = nullptr;
    return;
  }
  // These are likely to be the process's last words.
  noteSignsOfLife(Me);
  calibrateClock();
}

} // namespace tally::rt
