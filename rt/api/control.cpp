// What a program can tell the runtime as a whole: pauses, groups' timing, notes and threads' names.

#include "rt/about/facts.h"
#include "rt/calls/regions/groups.h"
#include "rt/calls/regions/names.h"
#include "rt/calls/regions/regions.h"
#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/metrics/metrics.h"
#include "rt/samples/samples.h"

namespace tally::rt {
namespace {

using namespace layout;

/// As the header says, which a forked child can no longer trust.
bool WasPaused;

/// Sends each node's next call the general case, which decides afresh whether it may be quick.
void closeQuickTimers() {
  for (Thread *Each = load(TheHeader->NewestThread); Each; Each = Each->Previous)
    for (Node *Path = load(Each->NewestNode); Path; Path = Path->Previous)
      store(Path->IsPlain, 0);
}

void setPaused(bool IsPaused) {
  if (!currentThread())
    return;
  if (IsPaused && (load(Observers) & ObserverOfPauses) == 0) {
    __atomic_fetch_or(&Observers, ObserverOfPauses, __ATOMIC_SEQ_CST);
    closeQuickTimers();
  }
  store(WasPaused, IsPaused);
  prepareSamplesForPause();
  for (;;) {
    uint64_t Old = load(TheHeader->Pauses);
    uint64_t Now = readClock();
    uint64_t Paused = pausedTicksAt(Old, Now);
    if ((Old % 2 != 0) == IsPaused ||
        replace(TheHeader->Pauses, Old, IsPaused ? (2 * (Now - Paused)) + 1 : 2 * Paused))
      return pauseMetrics(IsPaused);
  }
}

} // namespace

void inheritPause() { TheHeader->Pauses = WasPaused ? (2 * TheHeader->StartTicks) + 1 : 0; }

extern "C" {

[[gnu::visibility("default")]] void tally_pause() { setPaused(true); }

[[gnu::visibility("default")]] void tally_resume() { setPaused(false); }

[[gnu::visibility("default")]] void tally_time_group(const char *Group, int IsOn) {
  if (!currentThread())
    return;
  switchGroup(boundedName(Group), IsOn != 0);
  closeQuickTimers();
}

[[gnu::visibility("default")]] void tally_note(const char *Key, const char *Value) {
  if (Thread *Me = currentThread()) {
    Buffer<MaxFactName + 1> Name;
    recordFact(*Me, (Name << "note." << boundedName(Key)).view(), viewOf(Value ? Value : ""));
  }
}

[[gnu::visibility("default")]] void tally_name_thread(const char *Name) {
  if (Thread *Me = currentThread())
    store(Me->GivenName, internText(*Me, affordableName(boundedName(Name))));
}

} // extern "C"

} // namespace tally::rt
