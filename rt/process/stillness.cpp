// See stillness.h.

#include "rt/process/stillness.h"

#include "rt/calls/threads.h"
#include "rt/calls/watcher.h"
#include "rt/samples/cpu_timers.h"

#include <utility>

namespace tally::rt {
namespace {

uint32_t Lock;
bool IsStill;
bool HadWatcher;

} // namespace

void standStill() {
  if (!ownsProfile())
    return;
  Locked Guard(Lock);
  if (!Guard.isHeld() || IsStill)
    return;
  store(IsStill, true);
  pauseAllCpuTimers();
  HadWatcher = dismissWatcher();
}

void carryOn() {
  if (!standsStill() || !ownsProfile())
    return;
  Locked Guard(Lock);
  if (!Guard.isHeld() || !replace(IsStill, true, false))
    return;
  resumeAllCpuTimers();
  if (std::exchange(HadWatcher, false))
    startWatcher();
}

bool standsStill() { return load(IsStill); }

void forgetStillnessInChild() {
  Lock = 0;
  IsStill = HadWatcher = false;
}

} // namespace tally::rt
