// See process.h.

#include "rt/process/process.h"

#include "rt/about/job.h"
#include "rt/calls/functions.h"
#include "rt/calls/inherit.h"
#include "rt/calls/regions/regions.h"
#include "rt/calls/roles.h"
#include "rt/calls/signal_stacks.h"
#include "rt/calls/timers.h"
#include "rt/calls/watcher.h"
#include "rt/format/preloading.h"
#include "rt/heap/wrappers.h"
#include "rt/io/io.h"
#include "rt/kokkos/kernels.h"
#include "rt/latency/names.h"
#include "rt/light/places.h"
#include "rt/locks/locks.h"
#include "rt/memory/sampler.h"
#include "rt/openmp/tool.h"
#include "rt/print/tables.h"
#include "rt/process/crash.h"
#include "rt/process/disk_writes.h"
#include "rt/process/hidden_position.h"
#include "rt/process/identity.h"
#include "rt/process/lost_profile.h"
#include "rt/process/moments.h"
#include "rt/process/open_signals.h"
#include "rt/process/sample_signal.h"
#include "rt/process/second_runtime.h"
#include "rt/process/signal_actions.h"
#include "rt/process/stand_ins.h"
#include "rt/process/stillness.h"
#include "rt/ranks/wrappers.h"
#include "rt/samples/cpu_timers.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"
#include "rt/store/profile_file.h"
#include "rt/store/settings.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <utility>

namespace tally::rt {

using namespace layout;

namespace {

enum Stage : uint32_t { Unstarted, Starting, Recording, Failed };
uint32_t CurrentStage;
bool IsForkedChild;

/// The thread's record from a call with a role to the next hook, which so takes its slow case.
TALLY_THREAD_LOCAL Thread *SetAside;
TALLY_THREAD_LOCAL Role SetAsideFor;
TALLY_THREAD_LOCAL bool MustEndRole;
// What beginRole() leaves for endRole().
TALLY_THREAD_LOCAL bool ClosedForExec;
TALLY_THREAD_LOCAL bool HadWatcher;

void setAside(Thread &Me, Role Reason) {
  SetAsideFor = Reason;
  SetAside = &Me;
  ThisThread = nullptr;
  forgetLightPlaces();
}

void completeHeader() {
  Header &Profile = *TheHeader;
  Profile.Version = FormatVersion;
  Profile.Sizes = CurrentSizes;
  Profile.MemoryLimit = TheSettings.MemoryLimit;
  calibrateProbes();
  calibrateClock();
  copyBytes(Profile.Magic, Magic, sizeof(Magic));
  if (!profilePath().empty())
    publishProfileFile();
}

Thread *attachFirstThread() {
  TheHeader->Mode = TheSettings.Mode;
  TheHeader->Pid = static_cast<int32_t>(sys(SYS_getpid));
  TheHeader->Rank = -1;
  readClockAndDate(TheHeader->StartTicks, TheHeader->StartUnixNs);
  guardProfile();
  Canary.IsOwnProcess = true;
  return attachThread();
}

/// A probe may get here before the constructor does, from inside the program's malloc.
void startRecording() {
  if (!replace(CurrentStage, Unstarted, Starting))
    return;
  SignalsBlocked Blocked;
  // A setuid program takes nothing from its environment.
  if (getauxval(AT_SECURE) == 0)
    findRank();
  readSettings();
  if (programHidesPosition()) {
    warnOfHiddenPosition();
    return store(CurrentStage, Failed);
  }
  startClock();
  if (TheSettings.Traces)
    Observers |= ObserverOfTrace;
  Thread *Me = createMapping(profileName().view()) ? attachFirstThread() : nullptr;
  if (Me) {
    sys(SYS_madvise, &Canary, sizeof(Canary), MADV_WIPEONFORK);
    describeProcess(*Me);
    startFeatures(*Me);
    completeHeader();
    if (TheSettings.Mode == Timing::Adaptive)
      ShortWindowTicks = ticksIn(WindowCalls * ShortCallNs);
  }
  store(CurrentStage, Me ? Recording : Failed);
}

/// The child must not count into its parent's file, yet its live frames point there.
void recordChild() {
  forgetLightPlaces();
  forgetBlockedSignalsInChild();
  SignalsBlocked Blocked;
  // In a sandbox it can get no file of its own.
  if (!Blocked.isInEffect()) {
    raiseFlag(ChildrenWereLost);
    Position = &Nowhere;
    ThisThread = nullptr;
    CurrentStage = Failed;
    return;
  }
  CurrentStage = Starting;
  IsForkedChild = true;
  SetAside = nullptr;
  MustEndRole = false;
  keepCatchingSignalsInChild();
  Slot *ParentPosition = Position;
  Position = &Nowhere;
  forgetWatcherInChild();
  forgetThreadsInChild();
  forgetFunctions();
  forgetFeaturesInChild();
  ParentMapping Parent = replaceMappingInChild(profileName().view());
  Thread *Me = attachFirstThread();
  if (Me) {
    describeChild(*Me, Parent);
    startFeatures(*Me);
    inheritOpenCalls(*Me, Parent, ParentPosition);
    inheritLightCalls(*Me, Parent);
    resumeFeaturesInChild();
    completeHeader();
    startWatcher();
  }
  releaseParentMapping(Parent);
  CurrentStage = Me ? Recording : Failed;
}

void startChild() {
  callLibc(recordChild);
  sampleThisThread();
}

void afterForkInChild() {
  // An earlier handler with probes may have seen to it.
  if (CurrentStage == Recording && !ownsProfile())
    startChild();
}

Thread *takeRecordBack() {
  Thread *Me = SetAside;
  // The child of vfork runs on its parent's memory, and must leave no trace there.
  if (!ownsProfile())
    return nullptr;
  ThisThread = Me;
  SetAside = nullptr;
  forgetLightPlaces();
  if (std::exchange(MustEndRole, false))
    endRole(SetAsideFor);
  return Me;
}

void start() {
  if (isSecondRuntime())
    return;
  callLibc(startRecording);
  if (load(CurrentStage) != Recording || !currentThread())
    return;
  watchForThreadEnds();
  callLibcMuted([] {
    if (!TheSettings.IsDisabled)
      placeStandIns();
    if (signalActionsAreHidden())
      catchSignals(onFatalSignal);
    borrowSampleSignal();
    startWatcher();
    pthread_atfork(nullptr, nullptr, afterForkInChild);
    if (TheSettings.AccountsForHeap || TheSettings.SamplesHeap)
      startHeapAccounting();
    if (!TheSettings.IsDisabled)
      loadMpiWrappers();
    meetOpenMpLibrary();
    listenToKokkos();
    if (TheSettings.RecordsLocks)
      startLockRecording();
    if (TheSettings.RecordsIo)
      startIoRecording();
  });
  sampleThisThread();
}

/// In a sandbox the check could fault, and the recovery be forbidden.
bool canRecordEnding() { return load(SystemCallsAreForbidden) || isProfileIntact(); }

/// Returns whether it has written an ending, which is wrong should the call return.
bool prepareToEnd(Role Does) {
  // A handler of a crash may end the process by _exit, and a process may end twice.
  if (!ownsProfile() || !canRecordEnding() || load(TheHeader->Ended) != Ending::Unknown)
    return false;
  // Such a handler may be on a small stack.
  bool HadRoom = runOnSpareStack([Does] {
    if (Does == Role::ExitsAtOnce)
      sampleMemory();
    noteLastWords();
    if (Does == Role::ExitsAtOnce)
      warnIfFileIsLost();
  });
  if (!HadRoom)
    noteLastWords();
  if (Does == Role::Aborts)
    return false;
  bool HasEnded = replace(TheHeader->Ended, Ending::Unknown,
                          Does == Role::Execs ? Ending::Exec : Ending::ExitAtOnce);
  // An exec may fail, and the process then goes on recording.
  runOnSpareStack([Does] {
    if (Does == Role::ExitsAtOnce)
      endLiveCopy();
    else if (!leaveLiveCopy())
      saveLiveCopy();
  });
  return HasEnded;
}

void finish() {
  if (load(CurrentStage) != Recording || !canRecordEnding())
    return warnOfLostProfile();
  // A thread that has run no probe gets no record for running exit.
  bool HasRecord = ThisThread || SetAside || !ownsProfile();
  Thread *Me = HasRecord ? currentThread() : load(TheHeader->NewestThread);
  if (!Me)
    return;
  if (HasRecord) {
    abandonRegions(*Me);
    InHook Guard(*Me);
    Position = &Me->Root->Self;
    returnTo(*Me, *Me->Root);
  }
  callLibcMuted([&] {
    if (standsStill() && TheHeader->Mode == Timing::Adaptive)
      raiseFlag(WatcherWasMissing);
    stopAllCpuTimers();
    stopWatcher();
    nameAllNativeFunctions(*Me);
    sampleMemory();
    noteLastWords();
    store(TheHeader->Ended, Ending::Exit);
    endLiveCopy();
    warnIfFileIsLost();
    if (!IsForkedChild && !TheSettings.IsPreloaded)
      warnOfUnmatchedNames();
    // A program that forks workers would fill the terminal with their summaries.
    printTables(IsForkedChild ? TheSettings.Print & AllTables : TheSettings.Print);
  });
}

[[gnu::used, gnu::section(".note.tally"), gnu::aligned(4)]] const ElfNote Note = RuntimesNote;

// Before and after all of the program's own, whose priorities begin at 101.
[[gnu::used, gnu::section(".init_array.00050")]] void (*const Constructor)() = start;
[[gnu::used, gnu::section(".fini_array.00050")]] void (*const Destructor)() = finish;

} // namespace

Thread *findThreadSlowly() {
  if (IsMuted)
    return nullptr;
  if (load(CurrentStage) == Unstarted)
    callLibc(startRecording);
  if (load(CurrentStage) == Failed) {
    giveUpRecord();
    warnOfLostProfile();
  }
  if (load(CurrentStage) != Recording)
    return nullptr;
  if (!Canary.IsOwnProcess) {
    startChild();
    return ThisThread;
  }
  return SetAside ? takeRecordBack() : attachThread();
}

bool hasGivenUp() { return load(CurrentStage) == Failed; }

bool hasOnlyOneThread() {
  if (!load(SystemCallsAreForbidden))
    return countThreads() == 1;
  return Canary.IsOwnProcess && !load(TheHeader->NewestThread)->Previous;
}

void stopRecording() {
  store(CurrentStage, Failed);
  store(Canary.IsOwnProcess, false);
}

void prepareForNewProgram() {
  if (Canary.IsOwnProcess && newProgramsLackFolder())
    raiseFlag(ChildrenWereLost);
}

bool beginRole(Role Does) {
  if (Does == Role::Execs) {
    prepareForNewProgram();
    bool HasEnded = prepareToEnd(Does);
    bool WasSampled = suspendSamples();
    ClosedForExec = closeOpenFaults();
    return HasEnded || WasSampled || ClosedForExec;
  }
  if (Does != Role::NeedsOneThread && Does != Role::GivesUpRights)
    return prepareToEnd(Does);
  if (!ownsProfile())
    return false;
  // Without rights, a change of user is one that changes nothing.
  bool MayLoseRights = rightsOf(0) != 0 || Does == Role::NeedsOneThread;
  if (MayLoseRights)
    prepareToLoseRights(/*ChildrenWillToo=*/Does == Role::GivesUpRights);
  HadWatcher = stopWatcher(/*UntilItIsGone=*/true);
  if (MayLoseRights)
    keepLiveCopyWithinReach(/*IsForGood=*/Does == Role::GivesUpRights);
  return true;
}

void endRole(Role Does) {
  if (Does == Role::Execs) {
    if (ClosedForExec)
      reopenFaults();
    resumeSamples();
  }
  if (!ownsProfile())
    return;
  if (Does == Role::SharesMemory) {
    stepBackAfterVfork();
  } else if (Does == Role::NeedsOneThread || Does == Role::GivesUpRights) {
    handFolderOnIfOutOfReach();
    if (HadWatcher)
      restartWatcher();
  } else {
    replace(TheHeader->Ended, Does == Role::Execs ? Ending::Exec : Ending::ExitAtOnce,
            Ending::Unknown);
  }
}

void prepareFor(Thread &Me, const Function &Native) {
  using namespace std::string_view_literals;
  Role Does = Native.Does;
  if (Does == Role::Unwinds)
    return carryOn();
  if (Does == Role::LeavesRegion || (rolesHaveStandIns() && hasStandIn(viewOf(Native.Symbol))))
    return;
  if (Does != Role::SharesMemory)
    MustEndRole = beginRole(Does);
  else if (MustEndRole = same(viewOf(Native.Symbol), "vfork"sv); MustEndRole)
    stepAsideForVfork();
  if (MustEndRole || Does == Role::SharesMemory)
    setAside(Me, Does);
}

} // namespace tally::rt
