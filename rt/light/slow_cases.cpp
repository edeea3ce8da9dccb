// What light probes call when their common case does not hold. hooks_*.S save the registers.

#include "rt/light/announced.h"

#include "rt/calls/functions.h"
#include "rt/light/places.h"
#include "rt/light/target_tables.h"

namespace tally::rt {

using namespace layout;

// hooks_*.S read these.
static_assert(LightShift == 4 && offsetof(LightHandle, Place) == 8 &&
              offsetof(LightTarget, Calls) == 8);
static_assert(offsetof(LightSite, Multiplier) == 16 && offsetof(LightSite, Mask) == 20 &&
              offsetof(LightSite, Table) == 24);

TALLY_THREAD_LOCAL AnnouncedCall Announced;

extern "C" {

/// The function has no place yet, or the thread's area is too short for it.
uintptr_t tallyLightPlace(LightHandle *Handle) { return findLightPlace(*Handle); }

/// The entry at which the probe has looked is not the target's.
LightTarget *tallyLightTarget(LightSite *Site, uintptr_t Target) {
  if (!isInMapping(Site))
    return &Site->First;
  static LightTarget Uncounted;
  Thread *Me = Target != 0 && Target < TargetIsGone ? currentThread() : nullptr;
  LightTarget *Found = Me ? findLightTarget(*Me, *Site, Target) : nullptr;
  if (Me && !Found)
    raiseFlag(CallsWereLost);
  return Found ? Found : &Uncounted;
}

/// The function is about to make the call of a site, or with index 0, has made it.
void tallyLightAnnounce(LightHandle *Handle, uint64_t SiteIndex) {
  // This is also where a child notices that it has been forked, and a parent that vfork is over.
  Thread *Me = currentThread();
  const Function *Caller = Me && SiteIndex != 0 ? functionOf(*Handle) : nullptr;
  Announced = {Caller, static_cast<uint32_t>(SiteIndex)};
  if (const Function *Callee = Caller ? sitesOf(*Caller)[SiteIndex - 1].Callee : nullptr;
      Callee && Callee->Does != Role::None)
    prepareFor(*Me, *Callee);
}

} // extern "C"

} // namespace tally::rt
