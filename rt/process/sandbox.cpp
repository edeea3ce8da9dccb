// See sandbox.h.

#include "rt/process/sandbox.h"

#include "rt/calls/clock.h"
#include "rt/calls/process_copy.h"
#include "rt/calls/watcher.h"
#include "rt/memory/sampler.h"
#include "rt/process/crash.h"
#include "rt/process/process.h"
#include "rt/process/sample_signal.h"
#include "rt/process/signal_actions.h"
#include "rt/process/stand_ins.h"
#include "rt/samples/records.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping.h"

#include <sys/mman.h>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;

/// Whether this thread's attempt is the one that has forbidden system calls.
TALLY_THREAD_LOCAL bool IsOnTrial;

/// To read it raises SIGBUS, as it lies past the end of what is mapped there.
const volatile char *PastTheEnd;

void prepareToRaiseBusError() {
  void *Page = PastTheEnd || !isCaught(SIGBUS) ? nullptr : mapSharedMemory(pageSize());
  if (long Start = Page ? sys(SYS_mremap, Page, pageSize(), 2 * pageSize(), MREMAP_MAYMOVE) : -1;
      Start > 0)
    PastTheEnd = reinterpret_cast<char *>(Start + pageSize());
}

} // namespace

void prepareForSandbox(bool IsStrict) {
  if (load(SystemCallsAreForbidden))
    return;
  bool IsRecording = currentThread() != nullptr;
  // The child of vfork would forbid them to its parent too.
  if (Canary.IsOwnProcess && !ownsProfile())
    return;
  returnSampleSignal(NoSamples::Sandbox);
  callLibc(catchOnlyMemoryFaults);
  prepareToRaiseBusError();
  if (IsRecording) {
    // It would either be killed by the filter, or be a thread that escapes it.
    stopWatcher(/*UntilItIsGone=*/true);
    leaveLiveCopy();
    sampleMemory();
    noteLastWords();
    setRoomAside();
    if (IsStrict)
      leaveCycleCounter();
    setClockStopped(!load(UsesCycleCounter));
  }
  IsOnTrial = true;
  forbidSystemCalls();
}

void settleSandbox(bool HasFailed) {
  if (!std::exchange(IsOnTrial, false))
    return;
  if (HasFailed)
    store(SystemCallsAreForbidden, false);
  if (!Canary.IsOwnProcess)
    return;
  if (HasFailed) {
    setClockStopped(false);
    if (signalActionsAreHidden())
      callLibc([] { catchSignals(onFatalSignal); });
    return startWatcher();
  }
  raiseFlag(WasSandboxed);
  noteObstacle(NoSamples::Sandbox);
  if (!load(UsesCycleCounter))
    raiseFlag(ClockWasStopped);
}

void dieInSandbox(int Signal) {
  const volatile char *volatile Bad = Signal == SIGBUS ? PastTheEnd : nullptr;
  static_cast<void>(*Bad); // NOLINT(clang-analyzer-core.NullDereference): the fault is the aim.
}

} // namespace tally::rt
