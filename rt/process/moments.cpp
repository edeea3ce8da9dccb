// What each feature does at each moment of a process's life. A new feature adds its calls here.

#include "rt/process/moments.h"

#include "rt/calls/clock.h"
#include "rt/calls/signal_stacks.h"
#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/events/ring.h"
#include "rt/heap/accounts.h"
#include "rt/io/io.h"
#include "rt/latency/latency.h"
#include "rt/light/places.h"
#include "rt/locks/locks.h"
#include "rt/memory/sampler.h"
#include "rt/metrics/metrics.h"
#include "rt/openmp/teams.h"
#include "rt/origins/origins.h"
#include "rt/os/descriptors.h"
#include "rt/print/heap.h"
#include "rt/process/disk_writes.h"
#include "rt/process/entry_values.h"
#include "rt/process/lost_profile.h"
#include "rt/process/sample_signal.h"
#include "rt/process/signal_actions.h"
#include "rt/ranks/sightings.h"
#include "rt/samples/samples.h"
#include "rt/samples/waits.h"
#include "rt/store/mapping.h"

#include <utility>

namespace tally::rt {
namespace {

bool ParentHadHeap;
/// Whether the watcher has descriptors of its own, without which it must open no file.
bool WatcherMayOpenFiles;

} // namespace

void startFeatures(layout::Thread &First) {
  prepareMemorySamples(First);
  startMetrics(First);
  startSamples(First);
  startLatencies(First);
  startEntryValues();
  startDiskWrites();
}

void forgetFeaturesInChild() {
  forgetRecordersInChild();
  forgetLightCodeInChild();
  forgetSamplesInChild();
  forgetSightingsInChild();
  forgetTeamsInChild();
  forgetOriginsInChild();
  forgetLocksInChild();
  forgetDiskWritesInChild();
  ParentHadHeap = std::exchange(TheHeap, nullptr) != nullptr;
}

void resumeFeaturesInChild() {
  if (ParentHadHeap)
    openHeapAccounts();
  resumeLockRecordingInChild();
  resumeIoRecordingInChild();
}

void onThreadStart(layout::Thread &Me) {
  lendSignalStack();
  startThreadSamples(Me);
  sampleThisThread();
}

void onThreadEnd(layout::Thread &Me) {
  stopMetrics(Me);
  stopThreadSamples(Me);
}

void afterThreadEnd() { noteThreadEndInHeap(); }

void onNewNode(layout::Node &New) { considerForLatency(New); }

void onWatcherStart() {
  // A profile that is written over in the middle of a round leads it to wild addresses.
  if (isCaught(SIGSEGV))
    changeMask(SIG_UNBLOCK, maskOf(SIGSEGV));
  WatcherMayOpenFiles = leaveSharedDescriptors();
  startWatchingWaits(WatcherMayOpenFiles);
}

bool beforeWatcherRound(Lateness Late) {
  if (!stampProfile())
    return false;
  // To attach, a debugger stops the process.
  if (Late.Ns >= ShortestStallNs && WatcherMayOpenFiles)
    checkForDebugger();
  if (watchWaits(Late))
    checkSampleSignal();
  return true;
}

void afterWatcherRound() {
  noteSighting();
  watchLatencies();
  if (!WatcherMayOpenFiles)
    return;
  watchMemory();
  watchMetrics();
  watchDiskWrites();
}

void onWatcherChores() { checkForLostLightCalls(); }

void onFailedAllocation(uint64_t Size) { reportFailedAllocation(Size); }

void noteLastWords() {
  noteLiveThreads();
  sweepMetrics(/*IsLast=*/true);
  calibrateClock();
  sweepSamples();
  checkForLostLightCalls();
  trimFile();
}

} // namespace tally::rt
